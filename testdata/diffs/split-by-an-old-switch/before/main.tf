variable "is_external" {
  default = false
}

resource "aws_sqs_queue" "this" {
  name = "jobs"
}
