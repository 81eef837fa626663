variable "names" {}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}
