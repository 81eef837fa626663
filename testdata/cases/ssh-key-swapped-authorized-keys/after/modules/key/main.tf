resource "tls_private_key" "this" { algorithm = "ED25519" }
output "public" { value = tls_private_key.this.public_key_openssh }
output "private" {
  value     = tls_private_key.this.private_key_openssh
  sensitive = true
}
