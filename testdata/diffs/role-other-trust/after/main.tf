resource "aws_iam_role" "auditor" {
  name_prefix = "ci-"
  assume_role_policy = jsonencode({ Statement = [{ Principal = { AWS = "222" } }] })
}

