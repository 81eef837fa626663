resource "random_password" "client_acme" {
  length = 32
}

