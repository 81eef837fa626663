resource "random_password" "database" {
  length = 24
}

resource "random_password" "signing" {
  length = 64
}
