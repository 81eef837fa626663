terraform {
  backend "local" {}
}

variable "jobs" {
  type = object({ name = string })
}

resource "aws_sqs_queue" "worker" {
  name = var.jobs.name
}
