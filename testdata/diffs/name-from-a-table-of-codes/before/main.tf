variable "extra_sites" {}

resource "aws_sqs_queue" "lisbon" {
  name = "jobs-lis"
}
