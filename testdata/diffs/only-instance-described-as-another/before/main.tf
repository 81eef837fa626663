variable "group" {}

resource "aws_vpc_security_group_ingress_rule" "postgres" {
  security_group_id = var.group
  cidr_ipv4         = "10.0.0.0/16"
  ip_protocol       = "tcp"
  description       = "From the office"
}
