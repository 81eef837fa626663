terraform {
  backend "local" {}
}

variable "jobs_name" {}

resource "aws_sqs_queue" "jobs" {
  name = var.jobs_name
}
