variable "fifo_queue_names" {}

resource "aws_sqs_queue" "fifo_queues" {
  for_each = toset(var.fifo_queue_names)
  name     = each.key
}
