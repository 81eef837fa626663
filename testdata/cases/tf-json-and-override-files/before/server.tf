resource "random_pet" "server" {
  prefix  = "build"
  keepers = { image = "image-41" }
}
