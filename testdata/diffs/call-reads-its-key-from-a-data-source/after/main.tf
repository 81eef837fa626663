data "aws_s3_object" "package" {
  bucket = "builds"
  key    = "report.zip"
}

module "report" {
  source = "acme/lambda/aws"
  name   = "report"
  s3_key = data.aws_s3_object.package.key
}
