resource "aws_iam_policy" "sqs" {
  name_prefix = "app-"
  policy = file("${path.module}/sqs.json")
}

