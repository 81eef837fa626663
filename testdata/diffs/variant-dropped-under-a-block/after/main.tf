variable "name" {}

variable "tuned" {}

resource "aws_sqs_queue" "jobs" {
  count = var.tuned ? 0 : 1
  name  = var.name
}

moved {
  from = aws_sqs_queue.tuned_jobs[0]
  to   = aws_sqs_queue.jobs[0]
}
