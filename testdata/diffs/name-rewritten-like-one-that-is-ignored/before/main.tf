variable "env" {}

resource "aws_s3_bucket" "data" {
  bucket = "acme-data-prod"
}

resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs-prod"
}
