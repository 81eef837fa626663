module "globex" {
  source = "git::https://ci:SEKRETgit@github.com/acme/mods.git//password?ref=v1"
  length = 32
}

resource "vault_generic_secret" "globex" {
  path = "secret/globex"
  data_json = jsonencode({ pw = module.globex.result })
}

