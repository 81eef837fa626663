resource "aws_cloudwatch_log_group" "dev" {
  count = var.env == "dev" ? 1 : 0
  name = "/app/audit"
}

variable "env" {
}

