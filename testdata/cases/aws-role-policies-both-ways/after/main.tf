provider "aws" {
  s3_use_path_style = true
}

locals {
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
  doc   = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
resource "aws_iam_policy" "p" {
  for_each = toset(["logs", "metrics", "audit", "backup"])
  name     = each.key
  policy   = local.doc
}
resource "aws_iam_role" "api_server" {
  name                = "api"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.p["logs"].arn]
  inline_policy {
    name   = "read"
    policy = local.doc
  }
}

resource "aws_iam_role" "worker" {
  name               = "worker"
  assume_role_policy = local.trust

}
resource "aws_iam_role_policy" "worker" {
  name   = "jobs"
  role   = aws_iam_role.worker.id
  policy = local.doc
}
resource "aws_iam_role_policy_attachment" "worker" {
  role       = aws_iam_role.worker.name
  policy_arn = aws_iam_policy.p["metrics"].arn
}
resource "aws_iam_role" "auditor" {
  name               = "auditor"
  assume_role_policy = local.trust
}
resource "aws_iam_role_policy_attachment" "audit" {
  role       = aws_iam_role.auditor.name
  policy_arn = aws_iam_policy.p["audit"].arn
}
resource "aws_iam_role" "backup" {
  name               = "backup"
  assume_role_policy = local.trust
}
resource "aws_iam_role_policy_attachments_exclusive" "backup" {
  role_name   = aws_iam_role.backup.name
  policy_arns = [aws_iam_policy.p["backup"].arn]
}
