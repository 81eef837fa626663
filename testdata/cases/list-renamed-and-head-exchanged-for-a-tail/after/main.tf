locals {
  teams = ["billing", "support", "audit"]
}

resource "random_password" "team" {
  count   = length(local.teams)
  length  = 16
  special = false
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins.json"
  content  = jsonencode(zipmap(local.teams, random_password.team[*].result))
}
