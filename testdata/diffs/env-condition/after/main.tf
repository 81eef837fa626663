resource "aws_cloudwatch_log_group" "prod" {
  count = var.env == "prod" ? 1 : 0
  name = "/app/audit"
}

variable "env" {
}

