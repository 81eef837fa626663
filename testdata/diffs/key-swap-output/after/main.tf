locals {
  clients = toset(["initech", "globex"])
}

resource "random_password" "c" {
  for_each = local.clients
  length = 32
}

output "secrets" {
  value = { for k, p in random_password.c : k => p.result }
  sensitive = true
}

