resource "random_id" "release" {
  byte_length = 4
}

resource "terraform_data" "seed_database" {
  triggers_replace = random_id.release.hex

  provisioner "local-exec" {
    command = "echo loading fixtures.sql"
  }
}
