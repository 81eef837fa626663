variable "app" {}

resource "aws_sqs_queue" "jobs" {
  name = "${var.app}-jobs"
}
