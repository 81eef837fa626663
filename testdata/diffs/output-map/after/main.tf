resource "random_password" "globex" {
  length = 32
}

output "client_secrets" {
  value = { globex = random_password.globex.result }
  sensitive = true
}

