variable "names" {}

resource "aws_sqs_queue" "this" {
  for_each = toset(var.names)
  name     = each.key
}
