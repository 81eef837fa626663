variable "queue_names" {}

resource "aws_sqs_queue" "queues" {
  for_each    = toset(var.queue_names)
  name_prefix = each.key
}

output "queues" {
  value = aws_sqs_queue.queues
}
