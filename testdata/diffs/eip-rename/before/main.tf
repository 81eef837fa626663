variable "azs" {
}

resource "aws_eip" "eip" {
  count = length(var.azs)
  domain = "vpc"
}

resource "aws_nat_gateway" "this" {
  count = length(var.azs)
  allocation_id = aws_eip.eip[count.index].id
  subnet_id = var.azs[count.index]
}

