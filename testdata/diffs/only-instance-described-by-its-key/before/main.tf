variable "group" {}

variable "peer" {}

resource "aws_vpc_security_group_ingress_rule" "postgres" {
  security_group_id = var.group
  cidr_ipv4         = var.peer
  ip_protocol       = "tcp"
  description       = "From the cluster"
}
