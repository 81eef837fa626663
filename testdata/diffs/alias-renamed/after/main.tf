provider "aws" {
  region = "eu-west-1"
}

provider "aws" {
  alias = "us_east_1"
  region = "us-east-1"
  secret_key = "SEKRETawskey"
}

resource "aws_acm_certificate" "cdn" {
  provider = aws.us_east_1
  domain_name = "acme.io"
  validation_method = "DNS"
}

