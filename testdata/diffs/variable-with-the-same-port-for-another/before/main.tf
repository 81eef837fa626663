provider "aws" {
  region = "us-east-1"
}
terraform {
  backend "local" {}
}
variable "grafana_port" {

}
resource "aws_lb_target_group" "grafana" {
  port     = var.grafana_port
  protocol = "HTTP"
  vpc_id   = "vpc-1"
}
