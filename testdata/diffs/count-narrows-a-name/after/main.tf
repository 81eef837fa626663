variable "tier" {}

resource "aws_sqs_queue" "work" {
  name = "jobs-${var.tier}"
}
