resource "random_pet" "builder" {
  prefix  = "build"
  keepers = { image = "image-42" }
}
