locals {
  zones = ["north", "east", "south", "west"]
}

resource "random_id" "node" {
  count = length(local.zones)

  byte_length = 4
  keepers     = { zone = local.zones[count.index] }
}

resource "terraform_data" "link" {
  count = length(local.zones)

  triggers_replace = random_id.node[(count.index + 1) % length(local.zones)].hex
}
