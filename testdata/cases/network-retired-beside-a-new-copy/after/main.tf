resource "aws_vpc" "trial" {
  cidr_block = "10.0.0.0/16"

  tags = { Environment = "sandbox" }
}

resource "aws_subnet" "trial" {
  vpc_id            = aws_vpc.trial.id
  availability_zone = "us-east-1a"
  cidr_block        = "10.0.1.0/24"
}

resource "aws_internet_gateway" "trial" {
  vpc_id = aws_vpc.trial.id
}
