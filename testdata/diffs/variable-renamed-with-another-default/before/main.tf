variable "name" {
  default = "jobs"
}

resource "aws_sqs_queue" "main" {
  name = var.name
}
