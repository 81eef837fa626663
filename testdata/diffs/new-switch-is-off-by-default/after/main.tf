variable "create_queue" {
  default = false
}

resource "aws_sqs_queue" "jobs" {
  count = var.create_queue ? 1 : 0
  name  = "jobs"
}
