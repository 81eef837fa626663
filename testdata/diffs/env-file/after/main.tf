resource "random_password" "smtp" {
  length = 32
}

resource "local_file" "env" {
  filename = ".env"
  content = "SMTP_PASSWORD=${random_password.smtp.result}"
}

