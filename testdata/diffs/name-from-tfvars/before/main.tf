provider "aws" {
  region = "eu-north-1"
}

variable "stage" {}

resource "aws_sqs_queue" "jobs" {
  name = "jobs-live"
}
