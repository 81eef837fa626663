variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  count = var.tuned ? 0 : 1
  name  = var.name
}
