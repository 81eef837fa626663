variable "queue_name" {
  default = "jobs"
}

resource "aws_sqs_queue" "worker" {
  name = var.queue_name
}
