variable "vault" {}

variable "reader" {}

resource "azurerm_role_assignment" "audit" {
  scope                = var.vault
  principal_id         = var.reader
  role_definition_name = "Reader"
}
