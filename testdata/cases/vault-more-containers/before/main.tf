resource "vault_auth_backend" "up" {
  type = "userpass"

}
resource "vault_generic_endpoint" "ann" {
  depends_on           = [vault_auth_backend.up]
  path                 = "auth/userpass/users/ann"
  ignore_absent_fields = true
  data_json            = jsonencode({ password = "S3CR3T-CANARY-ann" })
}
resource "vault_jwt_auth_backend" "k" {
  count = 0
}
resource "vault_auth_backend" "k8s" {
  type = "kubernetes"

}
resource "vault_kubernetes_auth_backend_role" "app" {
  depends_on                       = [vault_auth_backend.k8s]
  role_name                        = "app"
  bound_service_account_names      = ["app"]
  bound_service_account_namespaces = ["app"]
}
resource "vault_approle_auth_backend_role" "ci" {
  backend   = vault_auth_backend.ar.path
  role_name = "ci"
}
resource "vault_auth_backend" "ar" {
  type = "approle"
}
resource "vault_approle_auth_backend_role" "job" {
  backend   = vault_auth_backend.ar.path
  role_name = "job"
  token_ttl = 60
}
resource "vault_mount" "kv" {
  path    = "kv"
  type    = "kv"
  options = { version = "2" }

}
resource "vault_kv_secret_v2" "s" {
  mount     = vault_mount.kv.path
  name      = "s"
  data_json = jsonencode({ k = "S3CR3T-CANARY-1" })
}
resource "vault_kv_secret_backend_v2" "cfg" {
  mount        = vault_mount.kv.path
  max_versions = 3
}
