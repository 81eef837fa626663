resource "random_password" "admin_old" {
  length = 24
}
