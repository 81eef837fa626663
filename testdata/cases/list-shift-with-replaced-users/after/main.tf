locals {
  owners = ["ann", "cy", "di"]
}

resource "random_password" "login" {
  count   = length(local.owners)
  length  = 24
  keepers = { owner = local.owners[count.index] }
}

resource "terraform_data" "login" {
  count = length(local.owners)
  triggers_replace = random_password.login[count.index].result
}
