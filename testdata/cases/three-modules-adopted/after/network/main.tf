variable "name" {}
variable "zones" {}
variable "tags" {}

resource "aws_vpc" "this" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = merge(var.tags, { Name = var.name })
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id
  tags   = merge(var.tags, { Name = var.name })
}

resource "aws_subnet" "outer" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.this.id
  availability_zone = var.zones[count.index]
  cidr_block        = "10.0.${count.index}.0/24"
  tags              = merge(var.tags, { Name = "${var.name}-public-${var.zones[count.index]}" })
}

resource "aws_subnet" "inner" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.this.id
  availability_zone = var.zones[count.index]
  cidr_block        = "10.0.${10 + count.index}.0/24"
  tags              = merge(var.tags, { Name = "${var.name}-private-${var.zones[count.index]}" })
}

resource "aws_eip" "egress" {
  count  = length(var.zones)
  domain = "vpc"
  tags   = merge(var.tags, { Name = "${var.name}-${var.zones[count.index]}" })
}

resource "aws_nat_gateway" "egress" {
  count         = length(var.zones)
  allocation_id = aws_eip.egress[count.index].id
  subnet_id     = aws_subnet.outer[count.index].id
  tags          = merge(var.tags, { Name = "${var.name}-${var.zones[count.index]}" })
}

resource "aws_route_table" "outer" {
  vpc_id = aws_vpc.this.id
  tags   = var.tags
}

resource "aws_route" "outer" {
  route_table_id         = aws_route_table.outer.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_route_table_association" "outer" {
  count          = length(var.zones)
  subnet_id      = aws_subnet.outer[count.index].id
  route_table_id = aws_route_table.outer.id
}

resource "aws_route_table" "inner" {
  count  = length(var.zones)
  vpc_id = aws_vpc.this.id
  tags   = var.tags
}

resource "aws_route" "inner" {
  count                  = length(var.zones)
  route_table_id         = aws_route_table.inner[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.egress[count.index].id
}

resource "aws_route_table_association" "inner" {
  count          = length(var.zones)
  subnet_id      = aws_subnet.inner[count.index].id
  route_table_id = aws_route_table.inner[count.index].id
}

output "vpc_id" { value = aws_vpc.this.id }
