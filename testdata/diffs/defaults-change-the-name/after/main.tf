variable "queues" {}

locals {
  queues = { for key, own in var.queues : key => merge({ team = "edge", delay = 5 }, own) }
}

resource "aws_sqs_queue" "this" {
  for_each = local.queues
  name     = "${each.value.team}-queue"
}
