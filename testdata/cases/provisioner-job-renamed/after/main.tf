resource "random_id" "release" {
  byte_length = 4
}

resource "terraform_data" "load_fixtures" {
  triggers_replace = random_id.release.hex

  provisioner "local-exec" {
    command = "echo loading fixtures.sql"
  }
}
