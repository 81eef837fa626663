variable "names" {}

resource "aws_sqs_queue" "this" {
  for_each = toset([for name in var.names : name if name != "audit"])
  name     = each.key
}

resource "aws_sqs_queue" "audit" {
  count = contains(var.names, "audit") ? 1 : 0
  name  = "audit-trail"
}
