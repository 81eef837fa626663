resource "random_password" "alice" { length = 24 }
resource "random_password" "carol" { length = 24 }
resource "vault_generic_secret" "users" {
  path      = "secret/sftp-users"
  data_json = jsonencode({ alice = random_password.alice.result, carol = random_password.carol.result })
}
