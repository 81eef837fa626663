variable "app" {
  type = object({ name = string })
}

resource "aws_sqs_queue" "jobs" {
  name = "${var.app.name}-jobs"
}
