variable "bucket" {}

resource "aws_s3_bucket" "reports" {
  bucket = var.bucket
}
