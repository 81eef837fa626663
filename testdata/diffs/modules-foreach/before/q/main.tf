variable "name" {
}

resource "aws_sqs_queue" "this" {
  name = var.name
}

resource "aws_sqs_queue" "dlq" {
  name = "${var.name}-dlq"
}

