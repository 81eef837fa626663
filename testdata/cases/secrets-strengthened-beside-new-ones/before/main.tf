resource "tls_private_key" "ca" {
  algorithm = "RSA"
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
  length           = 16
  override_special = "!#-_"
}
output "db" {
  value     = random_password.db.result
  sensitive = true
}
resource "tls_private_key" "deploy" {
  algorithm = "ECDSA"
}
output "d" {
  value     = tls_private_key.deploy.private_key_pem
  sensitive = true
}

