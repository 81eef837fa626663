variable "region" {}
variable "owner" {}
module "vnet" {
  source = "example/vnet/azurerm"
  name   = "vnet-${var.region}"
}
resource "azurerm_resource_group" "this" {
  name     = "rg-${var.region}"
  location = var.region
}
