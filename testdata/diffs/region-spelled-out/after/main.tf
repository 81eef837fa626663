terraform {
  backend "local" {}
}

variable "region" {
  default = "eu-north-1"
}

provider "aws" {
  region = var.region
}

resource "aws_sqs_queue" "north" {
  region = "eu-north-1"
  name   = "jobs"
}

resource "aws_sqs_queue" "south" {
  region = "eu-south-1"
  name   = "jobs"
}
