resource "random_password" "admin" {
  length = 24
}
