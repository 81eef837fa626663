resource "random_password" "db_admin" {
  length = 24
}

output "db_admin_password" {
  value     = random_password.db_admin.result
  sensitive = true
}
