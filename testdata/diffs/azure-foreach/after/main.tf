resource "azurerm_resource_group" "main" {
  name = "rg-net"
  location = "westeurope"
}

locals {
  subnets = { web = "10.0.1.0/24", data = "10.0.2.0/24", aks = "10.0.3.0/24" }
}

resource "azurerm_subnet" "this" {
  for_each = local.subnets
  name = "snet-${each.key}"
  resource_group_name = azurerm_resource_group.main.name
  virtual_network_name = "vnet"
  address_prefixes = [each.value]
}

