resource "tls_private_key" "ca" {
  algorithm = "RSA"
  rsa_bits  = 3072
}
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 999
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "ca"
  }
}
resource "random_password" "db" {
  length           = 32
  override_special = "!#-_"
}
output "db" {
  value     = random_password.db.result
  sensitive = true
}
resource "tls_private_key" "deploy" {
  algorithm = "ED25519"
}
output "d" {
  value     = tls_private_key.deploy.private_key_pem
  sensitive = true
}
resource "tls_private_key" "bastion" {
  algorithm = "RSA"
}
resource "local_file" "bastion" {
  filename = "out/b.pub"
  content  = tls_private_key.bastion.public_key_openssh
}
resource "random_password" "guest_wifi" {
  length           = 16
  override_special = "!#-_"
}
resource "local_sensitive_file" "wifi" {
  filename = "out/wifi"
  content  = random_password.guest_wifi.result
}
resource "tls_private_key" "vendor" {
  algorithm = "ECDSA"
}

