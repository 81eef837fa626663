provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}
resource "aws_vpc" "main" {
  cidr_block = "10.9.0.0/16"
}
resource "aws_sns_topic" "alerts" {
  name = "alerts"
}
resource "aws_vpc" "sandbox" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "sandbox", Environment = "sandbox" }
}
resource "aws_subnet" "sandbox" {
  vpc_id     = aws_vpc.sandbox.id
  cidr_block = "10.0.1.0/24"
  tags       = { Name = "sandbox-a" }
}
resource "aws_iam_role" "thumbnailer" {
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}
resource "aws_kms_key" "fresh" {
  description = "app key 2025"
}
resource "aws_kms_alias" "app" {
  name          = "alias/app"
  target_key_id = aws_kms_key.fresh.key_id
}
resource "random_id" "thumbnails" {
  byte_length = 4
}
resource "aws_s3_bucket" "thumbnails" {
  bucket        = lower("thumbnails-${random_id.thumbnails.hex}")
  force_destroy = true
}
module "search" {
  source     = "./queue"
  name       = "search"
  depends_on = [aws_sns_topic.alerts]
}
resource "aws_ebs_volume" "home" {
  for_each          = toset(["bob", "dave"])
  availability_zone = "us-east-1a"
  size              = 10
}
resource "random_pet" "x" {

}
resource "aws_cloudwatch_log_group" "debug" {
  name              = format("/debug/%s", random_pet.x.id)
  retention_in_days = 30
}
data "aws_caller_identity" "me" {
  depends_on = [aws_sns_topic.alerts]
}
resource "aws_dynamodb_table" "sessions" {
  name         = "sessions-${data.aws_caller_identity.me.account_id}"
  hash_key     = "id"
  billing_mode = "PAY_PER_REQUEST"
  attribute {
    name = "id"
    type = "S"
  }
}

