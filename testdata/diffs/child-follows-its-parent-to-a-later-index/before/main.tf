provider "aws" {
  region = "us-east-1"
}
resource "aws_subnet" "pub" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"
}
resource "aws_route_table_association" "pub" {
  subnet_id      = aws_subnet.pub.id
  route_table_id = "rtb-1"
}
