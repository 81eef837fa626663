variable "mail" {
  type = object({ name = string })
}

resource "aws_sqs_queue" "this" {
  name = var.mail.name
}
