provider "aws" {
  region = "us-east-1"
}
terraform {
  backend "local" {}
}
variable "app_port" {

}
resource "aws_lb_target_group" "storefront" {
  port     = var.app_port
  protocol = "HTTP"
  vpc_id   = "vpc-1"
}
