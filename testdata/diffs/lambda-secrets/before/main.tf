resource "aws_lambda_function" "billing" {
  function_name = "billing"
  role = "arn:aws:iam::1:role/l"
  runtime = "python3.12"
  handler = "m.h"
  environment {
  variables = { DB = "postgres://app:SEKRETbilling@db/x", HOOK = "https://hooks.slack.com/services/T0/B0/SEKREThookbilling" }
  }
}

resource "aws_ssm_parameter" "billing" {
  name = "/billing/key"
  type = "SecureString"
  value = local.billing
}

locals {
  billing = "SEKRETlocalbilling"
}

