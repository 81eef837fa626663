variable "wanted" {}

resource "aws_sqs_queue" "jobs" {
  for_each = toset(var.wanted ? [""] : [])
  name     = "jobs"
}
