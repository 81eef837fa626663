variable "admins" {
  type = set(string)
}

variable "readers" {
  type = set(string)
}

resource "mysql_user" "readers" {
  for_each = var.readers
  user = each.key
  host = "%"
}

