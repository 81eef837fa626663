resource "vault_auth_backend" "old_machines" {
  type = "approle"
  path = "approle"
}

resource "vault_approle_auth_backend_role" "old_ci" {
  role_name  = "ci"
  depends_on = [vault_auth_backend.old_machines]
}

resource "vault_policy" "old_admins" {
  name   = "admins"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}
