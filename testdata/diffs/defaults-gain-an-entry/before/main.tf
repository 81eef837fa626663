variable "queues" {}

locals {
  queues = { for key, own in var.queues : key => merge({ team = "core" }, own) }
}

resource "aws_sqs_queue" "queues" {
  for_each = local.queues
  name     = "${each.value.team}-queue"
}
