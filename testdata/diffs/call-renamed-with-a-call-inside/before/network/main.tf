variable "region" {}
module "vnet_italy" {
  source = "example/vnet/azurerm"
  name   = "vnet-italynorth"
}
resource "azurerm_resource_group" "this" {
  name     = "rg-${var.region}"
  location = var.region
}
