resource "random_password" "oauth2_cookie" { length = 31 }
resource "tls_private_key" "ec2_ssh" { algorithm = "ED25519" }
resource "random_id" "s3_suffix" { byte_length = 8 }
resource "local_sensitive_file" "a" {
  filename = "out/a"
  content  = random_password.oauth2_cookie.result
}
output "ssh" {
  value = tls_private_key.ec2_ssh.public_key_openssh
}
output "bucket" {
  value = "logs-${random_id.s3_suffix.hex}"
}
