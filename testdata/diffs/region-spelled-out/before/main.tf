terraform {
  backend "local" {}
}

variable "region" {
  default = "eu-north-1"
}

provider "aws" {
  region = var.region
}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}
