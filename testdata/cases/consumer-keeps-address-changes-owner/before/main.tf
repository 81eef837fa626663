resource "tls_private_key" "importer" {
  algorithm = "ED25519"
}
resource "local_file" "authorized" {
  filename = "out/authorized_keys"
  content = "command=\"stitch\" ${tls_private_key.importer.public_key_openssh}"
}
resource "random_password" "importer" {
  length = 20
}
resource "postgresql_role" "etl" {
  name = "stitch"
  login = true
  password = random_password.importer.result
}
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
