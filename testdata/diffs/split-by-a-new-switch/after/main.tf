variable "is_external" {
  default = false
}

resource "aws_sqs_queue" "managed" {
  count = var.is_external ? 0 : 1
  name  = "jobs"
}

resource "aws_sqs_queue" "external" {
  count = var.is_external ? 1 : 0
  name  = "jobs"
}
