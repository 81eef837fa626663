variable "product" {}

resource "aws_s3_bucket" "data" {
  bucket = "${var.product}-data"
}

resource "aws_s3_bucket" "logs" {
  bucket = "${var.product}-logs"
}
