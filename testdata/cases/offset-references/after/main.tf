locals {
  zones = ["north", "east", "south", "west"]
}

resource "random_id" "member" {
  count = length(local.zones)

  byte_length = 4
  keepers     = { zone = local.zones[count.index] }
}

resource "terraform_data" "peer" {
  count = length(local.zones)

  triggers_replace = random_id.member[(count.index + 1) % length(local.zones)].hex
}
