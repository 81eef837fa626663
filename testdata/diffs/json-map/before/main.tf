resource "random_password" "acme" {
  length = 32
}

resource "aws_secretsmanager_secret_version" "all" {
  secret_id = "clients"
  secret_string = jsonencode(local.s)
}

locals {
  s = { acme = random_password.acme.result }
}

