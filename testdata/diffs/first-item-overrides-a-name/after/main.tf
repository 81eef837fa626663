variable "names" {}

resource "aws_sqs_queue" "this" {
  name = try(var.names[0], "jobs")
}
