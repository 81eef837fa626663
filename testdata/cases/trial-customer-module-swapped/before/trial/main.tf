variable "customer" {}
resource "time_offset" "expiry" { offset_days = 30 }
resource "random_password" "licence" {
  length  = 28
  special = false
}
resource "tls_private_key" "sftp" { algorithm = "ED25519" }
output "account" {
  value     = { customer = var.customer, expires = time_offset.expiry.rfc3339, licence = random_password.licence.result, key = tls_private_key.sftp.public_key_openssh }
  sensitive = true
}
