resource "random_password" "ftp" {
  length = 24
}
resource "local_sensitive_file" "ftp" {
  filename = "out/ftp"
  content  = random_password.ftp.result
}
resource "terraform_data" "app" {
  input = { host = "db" }
}
resource "random_password" "smtp" {
  length = 40
}
resource "terraform_data" "mail" {
  input = { host = "mx", smtp = random_password.smtp.result }
}

