resource "aws_sqs_queue" "jobs" {
  name = "thumbnail-jobs"
}

resource "aws_ebs_volume" "cache" {
  availability_zone = "us-east-1a"
  size              = 20
}

resource "random_uuid" "install" {}
