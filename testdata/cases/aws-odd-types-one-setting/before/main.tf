resource "aws_glue_catalog_database" "main" {
  name        = "lake"
  description = "first"
}
resource "aws_kinesis_stream" "main" {
  name             = "clicks"
  shard_count      = 1
  retention_period = 24
}
resource "aws_ses_template" "main" {
  name    = "welcome"
  subject = "first"
  text    = "hi"
}
resource "aws_cloudwatch_event_bus" "main" {
  name        = "domain"
  description = "first"
}
