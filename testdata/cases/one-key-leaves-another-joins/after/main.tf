locals {
  users = toset(["bob", "carol", "dave"])
}
resource "random_password" "user" {
  for_each = local.users
  length   = 20
}
resource "tls_private_key" "user" {
  for_each  = local.users
  algorithm = "ED25519"
}
output "pw" {
  value     = { for k, p in random_password.user : k => p.result }
  sensitive = true
}
resource "local_file" "keys" {
  filename = "out/authorized_keys"
  content  = join("", [for u, k in tls_private_key.user : "${trimspace(k.public_key_openssh)} ${u}\n"])
}
resource "random_password" "vpn" {
  for_each = local.users
  length   = 31
}
resource "terraform_data" "vpn" {
  input = { for u, p in random_password.vpn : u => p.result }
}

