variable "cn" {}
variable "ca" {}
resource "tls_private_key" "this" {
  algorithm = "ECDSA"
}
resource "tls_cert_request" "this" {
  private_key_pem = tls_private_key.this.private_key_pem
  subject { common_name = var.cn }
}
resource "tls_locally_signed_cert" "this" {
  cert_request_pem      = tls_cert_request.this.cert_request_pem
  ca_private_key_pem    = var.ca.key
  ca_cert_pem           = var.ca.cert
  validity_period_hours = 900
  allowed_uses          = ["client_auth"]
}
