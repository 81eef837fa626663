resource "random_password" "client_globex" {
  length = 32
}

