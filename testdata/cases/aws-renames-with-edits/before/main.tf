provider "aws" {
  s3_use_path_style = true
}

variable "pw" {
  sensitive = true
  default   = "S3CR3T-CANARY-one"
}
resource "aws_ssm_parameter" "a" {
  name  = "/shop/db"
  type  = "SecureString"
  value = "postgres://shop:${var.pw}@db/shop"
  tier  = "Advanced"
}
resource "aws_cloudwatch_log_group" "a" {
  name              = "/shop/api"
  retention_in_days = 30
}
resource "aws_cloudwatch_log_group" "b" {
  name              = "/shop/audit"
  retention_in_days = 30
}
resource "aws_ecr_repository" "a" {
  name = "api"
  image_scanning_configuration {
    scan_on_push = true
  }
}
resource "aws_dynamodb_table" "a" {
  name         = "carts"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_iam_policy" "a" {
  name        = "read"
  description = "Reads"
  policy      = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
resource "aws_iam_role" "a" {
  name               = "ci"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_secretsmanager_secret" "a" {
  name = "shop-db"

}
resource "aws_secretsmanager_secret_version" "a" {
  secret_id     = aws_secretsmanager_secret.a.id
  secret_string = jsonencode({ user = "shop", password = "S3CR3T-CANARY-fixed", region = "us-east-1" })
}
resource "aws_vpc" "a" {
  cidr_block           = "10.7.0.0/16"
  tags                 = { Name = "shop-main" }
  enable_dns_hostnames = true
}
resource "aws_security_group" "a" {
  name   = "web"
  vpc_id = aws_vpc.a.id
  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
}
