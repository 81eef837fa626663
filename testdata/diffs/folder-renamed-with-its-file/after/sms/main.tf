resource "aws_sqs_queue" "this" {
  name          = yamldecode(file("${path.module}/app.yaml")).name
  delay_seconds = 5
}
