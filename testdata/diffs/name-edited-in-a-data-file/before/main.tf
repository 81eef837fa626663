resource "aws_s3_bucket" "reports" {
  bucket = yamldecode(file("${path.module}/app.yaml")).bucket
}
