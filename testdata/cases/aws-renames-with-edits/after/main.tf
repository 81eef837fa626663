provider "aws" {
  s3_use_path_style = true
}

variable "pw" {
  sensitive = true
  default   = "S3CR3T-CANARY-two"
}
resource "aws_ssm_parameter" "db_url" {
  name  = "/shop/db"
  type  = "SecureString"
  value = "postgres://shop:${var.pw}@db/shop"
  tier  = "Standard"
}
resource "aws_cloudwatch_log_group" "api" {
  name              = "/shop/api"
  retention_in_days = 90
}
resource "aws_cloudwatch_log_group" "audit" {
  name = "/shop/audit"

}
resource "aws_ecr_repository" "api" {
  name = "api"

}
resource "aws_dynamodb_table" "carts" {
  name         = "carts"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  range_key    = "at"
  attribute {
    name = "at"
    type = "N"
  }
  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_iam_policy" "read" {
  name = "read"

  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
resource "aws_iam_role" "ci" {
  name               = "ci"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole"], Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_secretsmanager_secret" "db" {
  name                    = "shop-db"
  recovery_window_in_days = 7
}
resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = jsonencode({ user = "shop", password = "S3CR3T-CANARY-fixed", region = "us-east-1" })
}
resource "aws_vpc" "main" {
  cidr_block = "10.7.0.0/16"
  tags       = { Name = "shop-main" }

}
resource "aws_security_group" "web" {
  name    = "web"
  vpc_id  = aws_vpc.main.id
  ingress = []
}
