variable "azs" {
}

resource "aws_eip" "nat" {
  count = length(var.azs)
  domain = "vpc"
}

resource "aws_nat_gateway" "this" {
  count = length(var.azs)
  allocation_id = aws_eip.nat[count.index].id
  subnet_id = var.azs[count.index]
}

