resource "terraform_data" "ver" {
  input = "1.0"
}
resource "local_file" "a" {
  filename = "out/version"
  content  = "version ${terraform_data.ver.output}"
}
resource "local_file" "a2" {
  filename = "out/bare"
  content  = terraform_data.ver.output
}
resource "random_id" "a" {
  byte_length = 6
}
resource "local_file" "b" {
  filename = "out/url"
  content  = "http://${random_id.a.hex}.example"
}
resource "local_file" "c" {
  filename = "out/json"
  content  = jsonencode({ id = random_id.a.hex, workers = 2 })
}
resource "random_pet" "p" {
  length = 2
}
resource "local_file" "d" {
  filename = "out/pet"
  content  = "pet ${random_pet.p.id}"
}
