variable "env" {}

resource "aws_s3_bucket" "data" {
  bucket = "acme-data-${var.env}"

  lifecycle {
    ignore_changes = [bucket]
  }
}

resource "aws_s3_bucket" "audit" {
  bucket = "acme-logs-${var.env}"
}
