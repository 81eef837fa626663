resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}

resource "aws_sqs_queue" "mail" {
  name = "mail"
}

moved {
  from = aws_sqs_queue.a
  to   = aws_sqs_queue.mail
}

moved {
  from = aws_sqs_queue.b
  to   = aws_sqs_queue.jobs
}
