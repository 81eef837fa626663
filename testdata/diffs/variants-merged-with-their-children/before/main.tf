variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  count = var.tuned ? 0 : 1
  name  = var.name
}

resource "aws_sqs_queue" "tuned_jobs" {
  count = var.tuned ? 1 : 0
  name  = var.name
}

resource "aws_sqs_queue_policy" "jobs" {
  count     = var.tuned ? 0 : 1
  queue_url = aws_sqs_queue.jobs[0].id
  policy    = "{}"
}

resource "aws_sqs_queue_policy" "tuned_jobs" {
  count     = var.tuned ? 1 : 0
  queue_url = aws_sqs_queue.tuned_jobs[0].id
  policy    = "{}"
}
