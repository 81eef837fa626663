locals {
  services = ["billing", "reports", "mail"]
}

resource "random_password" "login" {
  count  = length(local.services)
  length = 20
}

resource "local_sensitive_file" "login" {
  count    = length(local.services)
  filename = "out/${local.services[count.index]}.password"
  content  = random_password.login[count.index].result
}
