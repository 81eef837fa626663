variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

resource "vault_auth_backend" "approle" { type = "approle" }
resource "vault_policy" "metrics" {
  name   = "metrics"
  policy = "path \"sys/metrics\" { capabilities = [\"read\"] }"
}
resource "vault_approle_auth_backend_role" "ci" {
  backend   = vault_auth_backend.approle.path
  role_name = "ci"
}
resource "vault_approle_auth_backend_role_secret_id" "jenkins" {
  backend   = vault_auth_backend.approle.path
  role_name = vault_approle_auth_backend_role.ci.role_name
  metadata  = jsonencode({ issued_to = "jenkins" })
}
# Handed to the vendor, who reads it from the state of this workspace.
resource "vault_token" "datadog" {
  policies  = [vault_policy.metrics.name]
  renewable = true
  ttl       = "720h"
}
resource "vault_kv_secret_v2" "datadog" {
  mount     = "secret"
  name      = "vendors/datadog"
  data_json = jsonencode({ api_key = var.api_token })
}
resource "vault_approle_auth_backend_role_secret_id" "northwind" {
  backend   = vault_auth_backend.approle.path
  role_name = vault_approle_auth_backend_role.ci.role_name
  cidr_list = ["10.1.0.0/16"]
}
output "northwind_secret_id" {
  value     = vault_approle_auth_backend_role_secret_id.northwind.secret_id
  sensitive = true
}
