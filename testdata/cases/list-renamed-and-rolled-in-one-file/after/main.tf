locals {
  hosts = ["web2", "web3", "web4"]
}

resource "random_id" "host" {
  count       = length(local.hosts)
  byte_length = 12
}

resource "local_file" "tokens" {
  filename = "out/tokens"
  content  = join("\n", [for place, host in local.hosts : "${host} ${random_id.host[place].hex}"])
}
