locals {
  hosts = ["west", "north", "east"]
}

resource "tls_private_key" "host_key" {
  count     = length(local.hosts)
  algorithm = "ED25519"
}

resource "local_file" "known" {
  filename = "known_hosts"
  content  = join("", [for place, host in local.hosts : "${host} ${tls_private_key.host_key[place].public_key_openssh}"])
}
