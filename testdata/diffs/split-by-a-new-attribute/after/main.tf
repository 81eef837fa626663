variable "queues" {}

locals {
  queues = { for key, own in var.queues : key => merge({ delay = 5, external = true }, own) }
}

resource "aws_sqs_queue" "managed" {
  for_each = { for key, own in local.queues : key => own if !lookup(own, "external", false) }
  name     = each.key
}

resource "aws_sqs_queue" "external" {
  for_each = { for key, own in local.queues : key => own if lookup(own, "external", false) }
  name     = each.key
}
