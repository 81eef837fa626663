resource "random_password" "db" {
  length = 24
}

output "db_reader_password" {
  value     = random_password.db.result
  sensitive = true
}
