resource "aws_glue_catalog_database" "analytics" {
  name        = "lake"
  description = "Analytics team"
}
resource "aws_kinesis_stream" "analytics" {
  name             = "clicks"
  shard_count      = 1
  retention_period = 48
}
resource "aws_ses_template" "analytics" {
  name    = "welcome"
  subject = "Analytics team"
  text    = "hi"
}
resource "aws_cloudwatch_event_bus" "analytics" {
  name        = "domain"
  description = "Analytics team"
}
