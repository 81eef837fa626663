resource "vault_auth_backend" "approle" {
  type = "approle"
  path = "ci-approle"
}
resource "vault_approle_auth_backend_role" "jenkins" {
  backend        = vault_auth_backend.approle.path
  role_name      = "jenkins"
  token_policies = ["ci"]
}
resource "vault_approle_auth_backend_role_secret_id" "jenkins" {
  backend   = vault_auth_backend.approle.path
  role_name = vault_approle_auth_backend_role.jenkins.role_name
}
resource "vault_token" "jenkins" {
  policies = ["ci"]
  ttl      = "240h"
}
output "jenkins_token" {
  value     = vault_token.jenkins.client_token
  sensitive = true
}
