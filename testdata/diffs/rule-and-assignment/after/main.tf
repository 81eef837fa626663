resource "aws_security_group_rule" "vendor" {
  type = "ingress"
  from_port = 443
  to_port = 443
  protocol = "tcp"
  security_group_id = "sg-1"
  cidr_blocks = var.vendor_cidrs
}

variable "vendor_cidrs" {
}

resource "azurerm_role_assignment" "vendor" {
  scope = "/subscriptions/1"
  role_definition_name = "Reader"
  principal_id = data.azuread_group.vendor.object_id
}

data "azuread_group" "vendor" {
  display_name = "vendor"
}

