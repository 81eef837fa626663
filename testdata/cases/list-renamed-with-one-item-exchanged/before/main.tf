locals {
  services = ["billing", "search", "mail"]
}

resource "random_password" "old" {
  count  = length(local.services)
  length = 20
}

resource "local_sensitive_file" "old" {
  count    = length(local.services)
  filename = "out/${local.services[count.index]}.password"
  content  = random_password.old[count.index].result
}
