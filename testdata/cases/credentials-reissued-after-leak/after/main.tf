variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

# The old values leaked in a CI log. These must be fresh.
resource "random_password" "db_rotated" { length = 32 }
resource "tls_private_key" "deploy_new" { algorithm = "ED25519" }
resource "random_password" "webhook_secondary" { length = 48 }
resource "local_sensitive_file" "env" {
  filename = "out/app.env"
  content  = "API=${var.api_token}\nDB_PASSWORD=${random_password.db_rotated.result}\n"
}
resource "local_sensitive_file" "deploy" {
  filename = "out/deploy_key"
  content  = tls_private_key.deploy_new.private_key_openssh
}
output "webhook_secret" {
  value     = random_password.webhook_secondary.result
  sensitive = true
}
