locals {
  users = ["ann", "bob", "cy"]
}

resource "random_password" "u" {
  count = length(local.users)
  length = 20
}

resource "postgresql_role" "u" {
  count = length(local.users)
  name = local.users[count.index]
  password = random_password.u[count.index].result
}

