locals {
  users = toset(["ann", "cy", "dee"])
}

resource "random_password" "u" {
  for_each = local.users
  length = 20
}

resource "postgresql_role" "u" {
  for_each = local.users
  name = each.key
  password = random_password.u[each.key].result
}

