variable "queues" {}

resource "aws_sqs_queue" "this" {
  for_each = { for name, own in var.queues : name => own if own.is_wanted }
  name     = each.key
}
