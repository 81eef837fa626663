locals {
  clients = toset(["initech", "acme"])
}

resource "random_password" "c" {
  for_each = local.clients
  length = 32
}

resource "azurerm_key_vault_secret" "c" {
  for_each = local.clients
  name = each.key
  value = random_password.c[each.key].result
  key_vault_id = var.kv
}

variable "kv" {
}

