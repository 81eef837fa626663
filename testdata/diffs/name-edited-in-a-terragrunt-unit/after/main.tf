variable "bucket" {}

resource "aws_s3_bucket" "exports" {
  bucket = var.bucket
}
