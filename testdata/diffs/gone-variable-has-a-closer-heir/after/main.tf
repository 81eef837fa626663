variable "queue_name" {
  default = "jobs"
}

variable "queue_audit" {
  type = object({ log_group_name = string })
}

resource "aws_sqs_queue" "worker" {
  name = var.queue_name
}

resource "aws_cloudwatch_log_group" "audit" {
  name = var.queue_audit.log_group_name
}
