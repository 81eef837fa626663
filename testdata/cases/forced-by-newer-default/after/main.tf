resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb_target_group" "api" {
  name     = "api"
  port     = 9090
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_cloudwatch_log_group" "shop" {
  name = "/shop/app"
}
