variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  count = var.tuned ? 0 : 1
  name  = var.name
}

resource "aws_sqs_queue" "tuned_jobs" {
  count = var.tuned ? 1 : 0
  name  = var.name
}
