locals {
  tags = { Module = "service", ManagedBy = "terraform" }
}

resource "aws_vpc" "this" {
  cidr_block = "10.20.0.0/16"

  tags = local.tags
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id

  tags = local.tags
}

resource "aws_route_table" "this" {
  vpc_id = aws_vpc.this.id

  tags = local.tags
}

resource "aws_route" "this" {
  route_table_id         = aws_route_table.this.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_iam_role" "this" {
  name_prefix = "orders-"
  description = "Instance role of the service"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  tags = local.tags
}

resource "aws_iam_role_policy" "this" {
  name = "read-orders"
  role = aws_iam_role.this.name
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::orders/*" }]
  })
}

resource "aws_kms_key" "this" {
  description             = "Data key of the service"
  deletion_window_in_days = 14

  tags = local.tags
}

resource "aws_kms_alias" "this" {
  name          = "alias/orders"
  target_key_id = aws_kms_key.this.key_id
}

resource "aws_ebs_volume" "this" {
  availability_zone = "us-east-1b"
  size              = 40

  tags = local.tags
}
