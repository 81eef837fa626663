variable "admins" {
  type = set(string)
}

variable "readers" {
  type = set(string)
}

resource "mysql_user" "admins" {
  for_each = var.admins
  user = each.key
  host = "%"
}

