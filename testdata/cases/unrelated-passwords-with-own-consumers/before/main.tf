resource "random_password" "billing" {
  length = 24
}

resource "local_sensitive_file" "billing" {
  filename = "out/billing.password"
  content  = random_password.billing.result
}
