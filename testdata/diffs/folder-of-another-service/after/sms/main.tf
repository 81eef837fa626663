resource "aws_sqs_queue" "this" {
  name          = "sms"
  delay_seconds = 5
}
