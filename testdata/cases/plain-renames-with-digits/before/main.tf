resource "random_password" "cookie" { length = 31 }
resource "tls_private_key" "ssh" { algorithm = "ED25519" }
resource "random_id" "suffix" { byte_length = 8 }
resource "local_sensitive_file" "a" {
  filename = "out/a"
  content  = random_password.cookie.result
}
output "ssh" {
  value = tls_private_key.ssh.public_key_openssh
}
output "bucket" {
  value = "logs-${random_id.suffix.hex}"
}
