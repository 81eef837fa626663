resource "tls_private_key" "bob" {
  algorithm = "RSA"
}

resource "tls_cert_request" "bob" {
  private_key_pem = tls_private_key.bob.private_key_pem
  subject {
  common_name = "bob"
  }
}

resource "tls_locally_signed_cert" "bob" {
  cert_request_pem = tls_cert_request.bob.cert_request_pem
  ca_private_key_pem = var.k
  ca_cert_pem = var.c
  validity_period_hours = 8760
  allowed_uses = ["client_auth"]
}

variable "k" {
}

variable "c" {
}

