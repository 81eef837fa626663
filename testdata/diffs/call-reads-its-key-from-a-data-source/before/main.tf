module "lambda" {
  source = "acme/lambda/aws"
  name   = "report"
  s3_key = "report.zip"
}
