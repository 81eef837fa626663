variable "name" {
}

resource "random_password" "db" {
  length = 20
}

resource "tls_private_key" "ssh" {
  algorithm = "ED25519"
}

resource "aws_ssm_parameter" "db" {
  name = "/${var.name}/db"
  type = "SecureString"
  value = random_password.db.result
}

