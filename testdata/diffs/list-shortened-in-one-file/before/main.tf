locals {
  hosts = ["north", "east"]
}

resource "tls_private_key" "host" {
  count     = length(local.hosts)
  algorithm = "ED25519"
}

resource "local_file" "known" {
  filename = "known_hosts"
  content  = join("", [for place, host in local.hosts : "${host} ${tls_private_key.host[place].public_key_openssh}"])
}
