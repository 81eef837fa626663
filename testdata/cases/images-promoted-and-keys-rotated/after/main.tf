provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}
resource "aws_vpc" "main" {
  cidr_block = "10.9.0.0/16"
}
resource "aws_subnet" "s" {
  count             = 2
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.9.${count.index}.0/24"
  availability_zone = "us-east-1${["a", "b"][count.index]}"
}
resource "aws_instance" "app" {
  for_each      = { canary = "ami-1812c061", stable = "ami-03cf127a" }
  ami           = each.value
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.s[0].id
}
resource "aws_ebs_volume" "db" {
  availability_zone = "us-east-1a"
  size              = 200
  type              = "gp3"
}
resource "aws_ebs_volume" "scratch" {
  availability_zone = "us-east-1a"
  size              = 100
  type              = "gp3"
}
resource "aws_ebs_volume" "node" {
  count             = 3
  availability_zone = "us-east-1b"
  size              = [20, 20, 10][count.index]
}
resource "aws_ecs_task_definition" "t" {
  family                = "app"
  container_definitions = jsonencode([{ name = "a", image = "app:2", memory = 128 }])
  lifecycle {
    create_before_destroy = true
  }
}
resource "aws_iam_user" "u" {
  name = "ci"
}
resource "aws_iam_access_key" "k" {
  for_each = toset(["2024", "2025"])
  user     = aws_iam_user.u.name
}
resource "aws_acm_certificate" "c" {
  domain_name               = "example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["a.example.com", "b.example.com"]
  lifecycle {
    create_before_destroy = true
  }
}
resource "aws_route53_zone" "z" {
  name = "example.com"
}
resource "aws_route53_record" "w" {
  zone_id = aws_route53_zone.z.zone_id
  name    = "w"
  type    = "CNAME"
  ttl     = 60
  records = ["x.example.net"]
}
resource "aws_sns_topic" "t" {
  name = "t"
}
resource "aws_sqs_queue" "q" {
  for_each = toset(["a", "b"])
  name     = each.key
}
resource "aws_cloudwatch_event_rule" "r" {
  name                = "r"
  schedule_expression = "rate(1 hour)"
}
resource "aws_cloudwatch_event_target" "queue" {
  for_each = aws_sqs_queue.q
  rule     = aws_cloudwatch_event_rule.r.name
  arn      = each.value.arn
  input    = "{\"a\":1}"
}

