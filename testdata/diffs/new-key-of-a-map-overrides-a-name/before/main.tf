variable "tags" {}

resource "aws_sqs_queue" "jobs" {
  tags = var.tags
  name = "jobs"
}
