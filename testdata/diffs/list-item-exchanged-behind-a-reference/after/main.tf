locals {
  robots = ["deploy", "metrics"]
}

resource "random_password" "login" {
  count  = length(local.robots)
  length = 24
}

resource "aws_secretsmanager_secret" "robot" {
  count = length(local.robots)
  name  = local.robots[count.index]
}

resource "aws_secretsmanager_secret_version" "robot" {
  count         = length(local.robots)
  secret_id     = aws_secretsmanager_secret.robot[count.index].id
  secret_string = random_password.login[count.index].result
}
