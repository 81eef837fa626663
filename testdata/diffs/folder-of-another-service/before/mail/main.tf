resource "aws_sqs_queue" "this" {
  name          = "mail"
  delay_seconds = 5
}
