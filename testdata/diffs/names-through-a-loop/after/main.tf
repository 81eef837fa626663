variable "queues" {}
variable "prefix" {}
locals {
  names = { for key, queue in var.queues : key => "${var.prefix}-${key}" }
}
resource "aws_sqs_queue" "this" {
  for_each = var.queues
  name     = local.names[each.key]
}
