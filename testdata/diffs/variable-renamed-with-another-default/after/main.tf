variable "queue_name" {
  default = "mail"
}

resource "aws_sqs_queue" "this" {
  name = var.queue_name
}
