locals {
  owners = ["ann", "bob", "cy", "di"]
}

resource "random_password" "login" {
  count   = length(local.owners)
  length  = 24
  keepers = { owner = local.owners[count.index] }
}

resource "terraform_data" "login" {
  count = length(local.owners)
  input = { host = "host-${count.index}", password = random_password.login[count.index].result }
}
