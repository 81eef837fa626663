data "azurerm_resource_group" "shared" {
  name = "network"
}

resource "azurerm_dns_zone" "public" {
  name                = "example.org"
  resource_group_name = data.azurerm_resource_group.shared.name
}
