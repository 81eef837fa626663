resource "random_password" "bob" { length = 24 }
resource "random_password" "carol" { length = 24 }
resource "vault_generic_secret" "users" {
  path      = "secret/sftp-users"
  data_json = jsonencode({ bob = random_password.bob.result, carol = random_password.carol.result })
}
