resource "random_password" "first" {
  length = 24
}

output "write_password" {
  value     = random_password.first.result
  sensitive = true
}

resource "random_password" "second" {
  length = 24
}

output "read_password" {
  value     = random_password.second.result
  sensitive = true
}

resource "random_password" "ftp" {
  length = 24
}

output "ftp_password" {
  value     = random_password.ftp.result
  sensitive = true
}
