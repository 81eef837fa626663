terraform {
  backend "local" {}
}

provider "aws" {
  region = "eu-north-1"
}

variable "stage" {
  default = "test"
}

resource "aws_sqs_queue" "test" {
  name = "jobs-test"
}

resource "aws_sqs_queue" "live" {
  name = "jobs-live"
}
