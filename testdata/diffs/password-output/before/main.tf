resource "random_password" "acme" {
  length = 24
}

output "acme_password" {
  value = random_password.acme.result
  sensitive = true
}

