provider "aws" {
  region = "eu-north-1"
}

variable "stage" {}

resource "aws_sqs_queue" "this" {
  name = "jobs-${var.stage}"
}
