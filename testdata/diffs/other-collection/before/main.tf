variable "admin_users" {
  type = set(string)
}

resource "random_password" "admin" {
  for_each = var.admin_users
  length = 20
}

resource "mysql_user" "admin" {
  for_each = var.admin_users
  user = each.key
  plaintext_password = random_password.admin[each.key].result
}

