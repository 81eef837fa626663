variable "name" {}
variable "token" {}
resource "aws_sns_topic" "this" {
  name         = var.name
  display_name = title(var.name)
}
resource "aws_cloudwatch_event_rule" "this" {
  name          = var.name
  event_pattern = jsonencode({ source = ["shop.${var.name}", "pos.${var.name}"] })
}
resource "aws_cloudwatch_event_target" "this" {
  rule = aws_cloudwatch_event_rule.this.name
  arn  = aws_sns_topic.this.arn
}
resource "aws_cloudwatch_log_group" "this" {
  name              = "/shop/${var.name}"
  retention_in_days = 30
}
resource "aws_ecs_task_definition" "this" {
  family = var.name
  container_definitions = jsonencode([{ name = "worker", image = "worker:1", memory = 128, environment = [{ name = "TOKEN", value = var.token }] }])
}
resource "aws_kms_key" "this" { enable_key_rotation = true }
resource "aws_kms_alias" "this" {
  name          = "alias/${var.name}"
  target_key_id = aws_kms_key.this.key_id
}
