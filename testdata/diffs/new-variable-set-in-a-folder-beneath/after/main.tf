variable "region" {
  default = "us-east-1"
}

provider "aws" {
  region = var.region
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}
