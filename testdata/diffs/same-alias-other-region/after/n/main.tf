resource "aws_guardduty_detector" "this" {
  enable = true
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

