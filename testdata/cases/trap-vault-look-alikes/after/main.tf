resource "vault_auth_backend" "default" {
  type = "approle"
}

resource "vault_auth_backend" "partners" {
  type = "approle"
  path = "partners"
}

resource "vault_mount" "transit" {
  type = "transit"
  path = "transit"
}

resource "vault_identity_group" "staff" {
  name              = "staff"
  external_policies = true
}

resource "vault_auth_backend" "people" {
  type = "userpass"
}

resource "vault_approle_auth_backend_role" "ci" {
  role_name  = "ci"
  depends_on = [vault_auth_backend.default]
}

resource "vault_kv_secret_v2" "api" {
  mount     = "secret"
  name      = "api"
  data_json = jsonencode({ key = "S3CR3T-CANARY" })
}

resource "vault_transit_secret_backend_key" "cards" {
  backend = vault_mount.transit.path
  name    = "cards"
}

resource "vault_identity_group_policies" "extra" {
  group_id  = vault_identity_group.staff.id
  exclusive = false
  policies  = ["support"]
}
