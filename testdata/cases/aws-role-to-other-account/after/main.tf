resource "aws_iam_role" "tooling" {
  provider           = aws.tooling
  name               = "deployer"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_cloudwatch_log_group" "tooling" {
  provider = aws.tooling
  name     = "/deploy"
}
