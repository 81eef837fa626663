resource "aws_iam_policy" "s3" {
  name_prefix = "app-"
  policy = file("${path.module}/s3.json")
}

