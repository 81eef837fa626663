variable "name" {}
variable "purpose" {}
variable "vpc_id" {}
variable "ingress" {}
variable "tags" {}

resource "aws_security_group" "this" {
  name        = var.name
  description = var.purpose
  vpc_id      = var.vpc_id
  tags        = merge(var.tags, { Name = var.name })
}

resource "aws_security_group_rule" "inbound" {
  count             = length(var.ingress)
  type              = "ingress"
  description       = var.ingress[count.index].label
  security_group_id = aws_security_group.this.id
  protocol          = "tcp"
  from_port         = var.ingress[count.index].port
  to_port           = var.ingress[count.index].port
  cidr_blocks       = ["0.0.0.0/0"]
}
