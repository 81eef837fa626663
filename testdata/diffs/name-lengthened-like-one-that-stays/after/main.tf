variable "env" {}

variable "region" {}

resource "aws_s3_bucket" "data" {
  bucket = "acme-data-prod-${var.region}"
}

resource "aws_s3_bucket" "audit" {
  bucket = "acme-logs-prod-${var.region}"
}
