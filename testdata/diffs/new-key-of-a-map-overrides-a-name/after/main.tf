variable "tags" {}

resource "aws_sqs_queue" "this" {
  tags = var.tags
  name = lookup(var.tags, "Name", "jobs")
}
