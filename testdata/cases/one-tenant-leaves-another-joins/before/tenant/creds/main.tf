resource "random_password" "this" {
  length = 24
}
output "pw" {
  value     = random_password.this.result
  sensitive = true
}

