resource "vault_auth_backend" "machines" {
  type = "approle"
}

resource "vault_approle_auth_backend_role" "ci" {
  backend    = "approle/"
  role_name  = "ci"
  token_ttl  = 60
  depends_on = [vault_auth_backend.machines]
}

resource "vault_policy" "admins" {
  name   = "Admins"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}
