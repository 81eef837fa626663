variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  name = var.name
}
