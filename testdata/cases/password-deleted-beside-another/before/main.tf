resource "random_password" "database" {
  length = 24
}

resource "random_password" "legacy" {
  length = 24
}
