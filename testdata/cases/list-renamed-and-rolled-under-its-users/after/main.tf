locals {
  sites = ["east", "south", "west"]
}

resource "random_id" "tail" {
  count       = length(local.sites)
  byte_length = 8
}

resource "terraform_data" "bucket" {
  count = length(local.sites)
  input = "${local.sites[count.index]}-${random_id.tail[count.index].hex}"
}
