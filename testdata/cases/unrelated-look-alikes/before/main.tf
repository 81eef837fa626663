provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}
resource "aws_vpc" "main" {
  cidr_block = "10.9.0.0/16"
}
resource "aws_sns_topic" "t" {
  name = "alerts"
}
resource "aws_vpc" "staging" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "staging", Environment = "staging" }
}
resource "aws_subnet" "staging" {
  vpc_id     = aws_vpc.staging.id
  cidr_block = "10.0.1.0/24"
  tags       = { Name = "staging-a" }
}
resource "aws_iam_role" "legacy_admin" {
  name               = "legacy-admin"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}
resource "aws_kms_key" "leaked" {
  description = "app key 2023"
}
resource "aws_kms_alias" "app" {
  name          = "alias/app"
  target_key_id = aws_kms_key.leaked.key_id
}
resource "random_id" "invoices" {
  byte_length = 4
}
resource "aws_s3_bucket" "invoices" {
  bucket        = lower("invoices-${random_id.invoices.hex}")
  force_destroy = true
}
module "billing" {
  source     = "./queue"
  name       = "billing"
  depends_on = [aws_sns_topic.t]
}
resource "aws_ebs_volume" "home" {
  for_each          = toset(["alice", "bob"])
  availability_zone = "us-east-1a"
  size              = 10
}
resource "aws_cloudwatch_log_group" "audit" {
  name              = "/audit"
  retention_in_days = 30
}
resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  hash_key     = "id"
  billing_mode = "PAY_PER_REQUEST"
  attribute {
    name = "id"
    type = "S"
  }
}

