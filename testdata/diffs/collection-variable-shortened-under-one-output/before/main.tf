variable "job_queue_names" {}

resource "aws_sqs_queue" "job_queues" {
  for_each = toset(var.job_queue_names)
  name     = each.key
}

output "queues" {
  value = aws_sqs_queue.job_queues
}
