data "aws_region" "here" {}

resource "aws_sqs_queue" "work" {
  name = "jobs-${data.aws_region.here.description}"
}
