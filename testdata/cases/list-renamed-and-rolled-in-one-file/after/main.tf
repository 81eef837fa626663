locals {
  hosts = ["web2", "web3", "web4"]
}

resource "random_id" "host" {
  count       = length(local.hosts)
  byte_length = 12
}

resource "local_file" "tokens" {
  filename = "out/tokens"
  content  = yamlencode([for place, host in local.hosts : { host = host, token = random_id.host[place].hex }])
}
