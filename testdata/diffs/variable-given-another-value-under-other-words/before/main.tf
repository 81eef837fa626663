terraform {
  backend "local" {}
}

variable "jobs_queue" {}

resource "aws_sqs_queue" "jobs" {
  name = var.jobs_queue
}
