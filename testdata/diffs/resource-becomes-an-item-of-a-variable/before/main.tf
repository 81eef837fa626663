provider "aws" {
  region = "us-east-1"
}
terraform {
  backend "local" {}
}
resource "aws_subnet" "private" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.2.0/24"
}
