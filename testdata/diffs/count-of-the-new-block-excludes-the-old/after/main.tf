variable "tier" {}

resource "aws_sqs_queue" "work" {
  count = contains(["silver", "bronze"], var.tier) ? 1 : 0
  name  = "jobs-${var.tier}"
}
