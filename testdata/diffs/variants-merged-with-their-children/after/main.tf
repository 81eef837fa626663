variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  name = var.name
}

resource "aws_sqs_queue_policy" "jobs" {
  queue_url = aws_sqs_queue.jobs.id
  policy    = "{}"
}
