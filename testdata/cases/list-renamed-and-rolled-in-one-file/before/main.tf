locals {
  hosts = ["web1", "web2", "web3"]
}

resource "random_id" "token" {
  count       = length(local.hosts)
  byte_length = 12
}

resource "local_file" "tokens" {
  filename = "out/tokens"
  content  = yamlencode([for place, host in local.hosts : { host = host, token = random_id.token[place].hex }])
}
