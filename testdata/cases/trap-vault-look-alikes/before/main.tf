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

resource "vault_auth_backend" "old_people" {
  type = "userpass"
  path = "contractors"
}

resource "vault_approle_auth_backend_role" "old_ci" {
  backend   = vault_auth_backend.partners.path
  role_name = "ci"
}

resource "vault_kv_secret_v2" "old_api" {
  mount     = "secret"
  name      = "API"
  data_json = jsonencode({ key = "S3CR3T-CANARY" })
}

resource "vault_transit_secret_backend_key" "old_cards" {
  backend = vault_mount.transit.path
  name    = "Cards"
}

resource "vault_identity_group_policies" "old_extra" {
  group_id  = vault_identity_group.staff.id
  exclusive = false
  policies  = ["billing"]
}
