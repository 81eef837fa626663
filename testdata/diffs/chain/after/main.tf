variable "create" {
  default = true
}

resource "aws_sns_topic" "this" {
  count = var.create ? 1 : 0
  name = "alerts"
  kms_master_key_id = "alias/aws/sns"
}

moved {
  from = aws_sns_topic.main
  to = aws_sns_topic.alerts
}

