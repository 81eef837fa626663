terraform {
  backend "local" {}
}

variable "task_inbox" {}

resource "aws_sqs_queue" "tasks" {
  name = var.task_inbox
}
