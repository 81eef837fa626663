resource "tls_private_key" "connector" {
  algorithm = "ED25519"
}
resource "local_file" "authorized" {
  filename = "out/authorized_keys"
  content = "command=\"fivetran\" ${tls_private_key.connector.public_key_openssh}"
}
resource "random_password" "connector" {
  length = 20
}
resource "postgresql_role" "etl" {
  name = "fivetran"
  login = true
  password = random_password.connector.result
}
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
