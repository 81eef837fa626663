resource "aws_lambda_function" "reports" {
  function_name = "reports"
  role = "arn:aws:iam::1:role/l"
  runtime = "python3.12"
  handler = "m.h"
  environment {
  variables = { DB = "postgres://app:SEKRETreports@db/x", HOOK = "https://hooks.slack.com/services/T0/B0/SEKREThookreports" }
  }
}

resource "aws_ssm_parameter" "reports" {
  name = "/reports/key"
  type = "SecureString"
  value = local.reports
}

locals {
  reports = "SEKRETlocalreports"
}

