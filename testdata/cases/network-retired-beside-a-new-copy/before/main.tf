resource "aws_vpc" "retiring" {
  cidr_block = "10.0.0.0/16"

  tags = { Environment = "staging" }
}

resource "aws_subnet" "retiring" {
  vpc_id            = aws_vpc.retiring.id
  availability_zone = "us-east-1a"
  cidr_block        = "10.0.1.0/24"
}

resource "aws_internet_gateway" "retiring" {
  vpc_id = aws_vpc.retiring.id
}
