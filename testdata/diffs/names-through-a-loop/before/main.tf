variable "queues" {}
variable "prefix" {}
resource "aws_sqs_queue" "queues" {
  for_each = var.queues
  name     = "${var.prefix}-${each.key}"
}
