resource "aws_security_group_rule" "office" {
  type = "ingress"
  from_port = 443
  to_port = 443
  protocol = "tcp"
  security_group_id = "sg-1"
  cidr_blocks = var.office_cidrs
}

variable "office_cidrs" {
}

resource "azurerm_role_assignment" "office" {
  scope = "/subscriptions/1"
  role_definition_name = "Reader"
  principal_id = data.azuread_group.office.object_id
}

data "azuread_group" "office" {
  display_name = "office"
}

