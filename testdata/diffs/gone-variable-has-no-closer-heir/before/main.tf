variable "queue_audit_log_group_name" {}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}

resource "aws_cloudwatch_log_group" "audit" {
  name = var.queue_audit_log_group_name
}
