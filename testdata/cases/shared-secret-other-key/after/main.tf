resource "vault_mount" "kv" {
  path = "apps"
  type = "kv"
  options = { version = "2" }
}
resource "random_password" "signing" {
  length = 32
}
resource "vault_kv_secret_v2" "app" {
  mount = vault_mount.kv.path
  name = "shop"
  data_json = jsonencode({ JWT_SECRET = random_password.signing.result, LICENSE = "S3CR3T-CANARY" })
}
