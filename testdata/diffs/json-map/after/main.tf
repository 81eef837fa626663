resource "random_password" "globex" {
  length = 32
}

resource "aws_secretsmanager_secret_version" "all" {
  secret_id = "clients"
  secret_string = jsonencode(local.s)
}

locals {
  s = { globex = random_password.globex.result }
}

