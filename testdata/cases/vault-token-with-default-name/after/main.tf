resource "vault_auth_backend" "ci" {
  type = "approle"
  path = "ci-approle"
}
resource "vault_approle_auth_backend_role" "buildkite" {
  backend        = vault_auth_backend.ci.path
  role_name      = "buildkite"
  token_policies = ["ci"]
}
resource "vault_approle_auth_backend_role_secret_id" "buildkite" {
  backend   = vault_auth_backend.ci.path
  role_name = vault_approle_auth_backend_role.buildkite.role_name
}
resource "vault_token" "buildkite" {
  policies = ["ci"]
  ttl      = "240h"
}
output "buildkite_token" {
  value     = vault_token.buildkite.client_token
  sensitive = true
}
