resource "aws_sns_topic" "alerts" {
  name = "alerts"
  kms_master_key_id = "alias/aws/sns"
}

moved {
  from = aws_sns_topic.main
  to = aws_sns_topic.alerts
}

