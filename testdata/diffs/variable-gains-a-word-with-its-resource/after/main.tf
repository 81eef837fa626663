variable "retry_name" {}

resource "aws_sqs_queue" "retry" {
  name = var.retry_name
}
