resource "aws_s3_bucket" "a" {
  bucket = "example-logs"
}
