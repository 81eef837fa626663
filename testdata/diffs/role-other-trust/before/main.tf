resource "aws_iam_role" "vendor" {
  name_prefix = "ci-"
  assume_role_policy = jsonencode({ Statement = [{ Principal = { AWS = "111" } }] })
}

