resource "azurerm_resource_group" "main" {
  name = "rg-net"
  location = "westeurope"
}

resource "azurerm_subnet" "web" {
  name = "snet-web"
  resource_group_name = azurerm_resource_group.main.name
  virtual_network_name = "vnet"
  address_prefixes = ["10.0.1.0/24"]
}

resource "azurerm_subnet" "data" {
  name = "snet-data"
  resource_group_name = azurerm_resource_group.main.name
  virtual_network_name = "vnet"
  address_prefixes = ["10.0.2.0/24"]
}

