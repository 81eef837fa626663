resource "tls_private_key" "alice" {
  algorithm = "RSA"
}

resource "tls_cert_request" "alice" {
  private_key_pem = tls_private_key.alice.private_key_pem
  subject {
  common_name = "alice"
  }
}

resource "tls_locally_signed_cert" "alice" {
  cert_request_pem = tls_cert_request.alice.cert_request_pem
  ca_private_key_pem = var.k
  ca_cert_pem = var.c
  validity_period_hours = 8760
  allowed_uses = ["client_auth"]
}

variable "k" {
}

variable "c" {
}

