resource "tls_private_key" "this" {
  algorithm = "ECDSA"
}
resource "tls_self_signed_cert" "this" {
  private_key_pem       = tls_private_key.this.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 9000
  allowed_uses          = ["cert_signing"]
  subject { common_name = "ca" }
}
output "key" {
  value     = tls_private_key.this.private_key_pem
  sensitive = true
}
output "cert" { value = tls_self_signed_cert.this.cert_pem }
