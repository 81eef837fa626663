resource "random_password" "acme" {
  length = 32
}

output "client_secrets" {
  value = { acme = random_password.acme.result }
  sensitive = true
}

