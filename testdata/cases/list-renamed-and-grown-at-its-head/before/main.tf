locals {
  teams = ["sales", "billing", "support"]
}

resource "random_password" "login" {
  count   = length(local.teams)
  length  = 16
  special = false
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins.json"
  content  = jsonencode(zipmap(local.teams, random_password.login[*].result))
}
