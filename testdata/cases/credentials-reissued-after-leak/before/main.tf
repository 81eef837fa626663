variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}


resource "random_password" "db" { length = 32 }
resource "tls_private_key" "deploy" { algorithm = "ED25519" }
resource "random_password" "webhook_primary" { length = 48 }
resource "local_sensitive_file" "env" {
  filename = "out/app.env"
  content  = "API=${var.api_token}\nDB_PASSWORD=${random_password.db.result}\n"
}
resource "local_sensitive_file" "deploy" {
  filename = "out/deploy_key"
  content  = tls_private_key.deploy.private_key_openssh
}
output "webhook_secret" {
  value     = random_password.webhook_primary.result
  sensitive = true
}
