resource "aws_sns_topic" "all" {
  name = "alerts"
}
