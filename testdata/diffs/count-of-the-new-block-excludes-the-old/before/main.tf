variable "tier" {}

resource "aws_sqs_queue" "gold" {
  count = var.tier == "gold" ? 1 : 0
  name  = "jobs-gold"
}
