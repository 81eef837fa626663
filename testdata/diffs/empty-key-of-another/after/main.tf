variable "wanted" {}

resource "aws_sqs_queue" "mail" {
  for_each = toset(var.wanted ? [""] : [])
  name     = "mail"
}
