variable "readonly_users" {
  type = set(string)
}

resource "random_password" "readonly" {
  for_each = var.readonly_users
  length = 20
}

resource "mysql_user" "readonly" {
  for_each = var.readonly_users
  user = each.key
  plaintext_password = random_password.readonly[each.key].result
}

