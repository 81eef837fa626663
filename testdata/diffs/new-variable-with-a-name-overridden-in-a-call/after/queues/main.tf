variable "app" {}

variable "queue" {
  default = "jobs"
}

resource "aws_sqs_queue" "worker" {
  name = var.queue
}
