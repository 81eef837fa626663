variable "token" {
  sensitive = true
  default   = "S3CR3T-CANARY-old"
}
resource "tls_private_key" "a" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P384"
}
resource "tls_self_signed_cert" "a" {
  private_key_pem       = tls_private_key.a.private_key_pem
  validity_period_hours = 8760
  early_renewal_hours   = 24
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "shop-ca"
  }
}
resource "local_file" "a" {
  filename = "out/ca.pem"
  content  = tls_self_signed_cert.a.cert_pem
}
resource "time_rotating" "a" {
  rotation_days = 30
  triggers      = { what = "database-password" }
}
resource "random_password" "a" {
  length  = 28
  keepers = { at = time_rotating.a.id }
}
resource "terraform_data" "creds" {
  input = { url = "https://ci:${var.token}@git.example", host = "git.example" }
}
resource "local_file" "b" {
  filename = "out/netrc"
  content  = "remote ${terraform_data.creds.output.url}"
}
resource "local_file" "c" {
  filename = "out/header"
  content  = "Authorization: Basic ${base64encode("ci:${var.token}")}"
}
resource "local_file" "d" {
  filename = "out/values.yaml"
  content  = yamlencode({ auth = var.token, n = 1 })
}
