resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

locals {
  zones = { for i, z in ["eu-west-1a", "eu-west-1b"] : z => cidrsubnet("10.0.0.0/16", 8, i) }
}

resource "aws_subnet" "private" {
  for_each = local.zones
  vpc_id = aws_vpc.main.id
  cidr_block = each.value
  availability_zone = each.key
}

resource "aws_route_table_association" "private" {
  for_each = aws_subnet.private
  subnet_id = each.value.id
  route_table_id = aws_vpc.main.main_route_table_id
}

