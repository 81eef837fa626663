provider "aws" {
  alias = "dev"
  region = "eu-west-1"
  assume_role {
  role_arn = var.dev_role
  }
}

variable "dev_role" {
}

resource "aws_iam_role" "audit_dev" {
  provider = aws.dev
  name = "audit"
  assume_role_policy = "{}"
}

