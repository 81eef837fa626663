resource "random_password" "globex" {
  length = 24
}

output "globex_password" {
  value = random_password.globex.result
  sensitive = true
}

