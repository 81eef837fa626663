variable "token" {
  sensitive = true
  default   = "S3CR3T-CANARY-new"
}
resource "tls_private_key" "ca" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P384"
}
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 8760
  early_renewal_hours   = 48
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "shop-ca"
  }
}
resource "local_file" "ca" {
  filename = "out/ca.pem"
  content  = tls_self_signed_cert.ca.cert_pem
}
resource "time_rotating" "monthly" {
  rotation_days = 30
  triggers      = { what = "database-password" }
}
resource "random_password" "db" {
  length  = 28
  keepers = { at = time_rotating.monthly.id }
}
resource "terraform_data" "creds" {
  input = { url = "https://ci:${var.token}@git.example", host = "git.example" }
}
resource "local_file" "netrc" {
  filename = "out/netrc"
  content  = "remote ${terraform_data.creds.output.url}"
}
resource "local_file" "header" {
  filename = "out/header"
  content  = "Authorization: Basic ${base64encode("ci:${var.token}")}"
}
resource "local_file" "yaml" {
  filename = "out/values.yaml"
  content  = yamlencode({ auth = "from-vault", n = 1 })
}
