variable "jobs_name" {}

variable "jobs" {
  type = object({ name = string })
}

resource "aws_sqs_queue" "this" {
  name = var.jobs.name
}
