variable "queues" {}

locals {
  queues = { for key, own in var.queues : key => merge({ external = true }, own) }
}

resource "aws_sqs_queue" "this" {
  for_each = local.queues
  name     = each.key
}
