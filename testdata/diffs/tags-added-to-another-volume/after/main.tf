provider "aws" {
  region = "us-east-1"
}
resource "aws_ebs_volume" "prometheus_data" {
  availability_zone = "us-east-1a"
  size              = 100
  tags              = { Name = "prometheus-data" }
}
