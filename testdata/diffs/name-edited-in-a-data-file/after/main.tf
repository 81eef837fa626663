resource "aws_s3_bucket" "exports" {
  bucket = yamldecode(file("${path.module}/app.yaml")).bucket
}
