provider "aws" {
  region = "eu-west-1"
}

provider "aws" {
  alias = "virginia"
  region = "us-east-1"
  secret_key = "SEKRETawskey"
}

resource "aws_acm_certificate" "cert" {
  provider = aws.virginia
  domain_name = "acme.io"
  validation_method = "DNS"
}

