variable "group" {}

variable "peer" {}

resource "aws_vpc_security_group_ingress_rule" "postgres" {
  for_each          = { production = var.peer }
  security_group_id = var.group
  cidr_ipv4         = each.value
  ip_protocol       = "tcp"
  description       = "From ${each.key}"
}
