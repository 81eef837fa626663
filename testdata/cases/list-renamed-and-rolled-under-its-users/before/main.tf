locals {
  sites = ["north", "east", "south"]
}

resource "random_id" "suffix" {
  count       = length(local.sites)
  byte_length = 8
}

resource "terraform_data" "bucket" {
  count = length(local.sites)
  input = "${local.sites[count.index]}-${random_id.suffix[count.index].hex}"
}
