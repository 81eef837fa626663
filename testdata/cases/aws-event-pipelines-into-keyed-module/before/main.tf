variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

locals { topics = ["orders", "refunds"] }
resource "aws_sns_topic" "t" {
  count = 2
  name  = local.topics[count.index]
}
resource "aws_cloudwatch_event_rule" "r" {
  count         = 2
  name          = local.topics[count.index]
  event_pattern = jsonencode({ source = ["shop.${local.topics[count.index]}"] })
}
resource "aws_cloudwatch_event_target" "r" {
  count = 2
  rule  = aws_cloudwatch_event_rule.r[count.index].name
  arn   = aws_sns_topic.t[count.index].arn
}
resource "aws_cloudwatch_log_group" "l" {
  count             = 2
  name              = "/shop/${local.topics[count.index]}"
  retention_in_days = 7
}
resource "aws_ecs_task_definition" "w" {
  count  = 2
  family = local.topics[count.index]
  container_definitions = jsonencode([{ name = "worker", image = "worker:1", memory = 128, environment = [{ name = "TOKEN", value = var.api_token }] }])
}
resource "aws_kms_key" "k" { count = 2 }
resource "aws_kms_alias" "k" {
  count         = 2
  name          = "alias/${local.topics[count.index]}"
  target_key_id = aws_kms_key.k[count.index].key_id
}
