resource "terraform_data" "ver" {
  input = "2.0"
}
resource "local_file" "version" {
  filename = "out/version"
  content  = "version ${terraform_data.ver.output}"
}
resource "local_file" "bare" {
  filename = "out/bare"
  content  = terraform_data.ver.output
}
resource "random_id" "suffix" {
  byte_length = 6
}
resource "local_file" "url" {
  filename = "out/url"
  content  = "https://${random_id.suffix.hex}.example"
}
resource "local_file" "json" {
  filename = "out/json"
  content  = jsonencode({ id = random_id.suffix.hex, workers = 4 })
}
resource "random_pet" "p" {
  length = 3
}
resource "local_file" "pet" {
  filename = "out/pet"
  content  = "pet ${random_pet.p.id}"
}
