resource "tls_private_key" "ca" {
  algorithm = "ECDSA"
}
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 9000
  allowed_uses          = ["cert_signing"]
  subject { common_name = "ca" }
}
resource "tls_private_key" "server" {
  algorithm = "ECDSA"
}
resource "tls_cert_request" "server" {
  private_key_pem = tls_private_key.server.private_key_pem
  subject { common_name = "server" }
}
resource "tls_locally_signed_cert" "server" {
  cert_request_pem      = tls_cert_request.server.cert_request_pem
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  validity_period_hours = 900
  allowed_uses          = ["client_auth"]
}
resource "tls_private_key" "client" {
  algorithm = "ECDSA"
}
resource "tls_cert_request" "client" {
  private_key_pem = tls_private_key.client.private_key_pem
  subject { common_name = "client" }
}
resource "tls_locally_signed_cert" "client" {
  cert_request_pem      = tls_cert_request.client.cert_request_pem
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  validity_period_hours = 900
  allowed_uses          = ["client_auth"]
}
