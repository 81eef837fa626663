variable "names" {}

resource "aws_sqs_queue" "this" {
  for_each = toset(var.names)
  name     = each.key
}

resource "aws_sqs_queue" "audit" {
  name = "audit"
}
