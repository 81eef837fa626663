module "acme" {
  source = "git::https://ci:SEKRETgit@github.com/acme/mods.git//password?ref=v1"
  length = 32
}

resource "vault_generic_secret" "acme" {
  path = "secret/acme"
  data_json = jsonencode({ pw = module.acme.result })
}

