provider "aws" {}

provider "aws" {
  alias = "audit"

  assume_role {
    role_arn = "arn:aws:iam::210987654321:role/admin"
  }
}

resource "aws_iam_role" "audit_deploy" {
  provider = aws.audit

  name = "deploy"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "audit_deploy" {
  provider = aws.audit

  name = "read"
  role = aws_iam_role.audit_deploy.name
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }]
  })
}
