variable "wanted" {}

resource "aws_sqs_queue" "this" {
  for_each = toset(var.wanted ? [""] : [])
  name     = "jobs"
}
