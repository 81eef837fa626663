variable "brand" {}

resource "aws_s3_bucket" "data" {
  bucket = "${var.brand}-data"
}

resource "aws_s3_bucket" "audit" {
  bucket = "${var.brand}-logs"
}
