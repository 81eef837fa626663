variable "names" {}

resource "aws_sqs_queue" "this" {
  for_each = setsubtract(var.names, ["audit"])
  name     = each.key
}

resource "aws_sqs_queue" "audit" {
  count = contains(var.names, "audit") ? 1 : 0
  name  = "audit"
}
