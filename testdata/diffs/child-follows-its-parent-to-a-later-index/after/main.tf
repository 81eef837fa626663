provider "aws" {
  region = "us-east-1"
}
resource "aws_subnet" "pub" {
  count      = 3
  vpc_id     = "vpc-1"
  cidr_block = cidrsubnet("10.0.0.0/16", 8, count.index)
}
resource "aws_route_table_association" "pub" {
  count          = 3
  subnet_id      = aws_subnet.pub[count.index].id
  route_table_id = "rtb-1"
}
