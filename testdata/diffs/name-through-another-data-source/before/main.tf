resource "azurerm_dns_zone" "site" {
  name                = "example.org"
  resource_group_name = "network"
}
