resource "aws_iam_role" "sandbox" {
  provider           = aws.sandbox
  name               = "deployer"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_cloudwatch_log_group" "sandbox" {
  provider = aws.sandbox
  name     = "/deploy"
}
