variable "name" {}

variable "owner" {}

resource "aws_sqs_queue" "jobs" {
  name = "${var.name}-jobs"
  tags = { owner = var.owner }
}

resource "random_password" "token" {
  length = 24
}

resource "aws_sns_topic" "alerts" {
  name = "${var.name}-alerts"
}
