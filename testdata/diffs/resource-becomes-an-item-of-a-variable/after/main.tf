provider "aws" {
  region = "us-east-1"
}
terraform {
  backend "local" {}
}
variable "cidrs" {

}
resource "aws_subnet" "private" {
  count      = length(var.cidrs)
  vpc_id     = "vpc-1"
  cidr_block = var.cidrs[count.index]
}
