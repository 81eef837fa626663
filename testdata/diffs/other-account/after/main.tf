provider "aws" {
  alias = "prod"
  region = "eu-west-1"
  assume_role {
  role_arn = var.prod_role
  }
}

variable "prod_role" {
}

resource "aws_iam_role" "audit_prod" {
  provider = aws.prod
  name = "audit"
  assume_role_policy = "{}"
}

