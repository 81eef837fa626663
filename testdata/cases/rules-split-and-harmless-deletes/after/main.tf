resource "aws_vpc" "main" {
  cidr_block = "10.9.0.0/16"
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id
}

resource "aws_route53_zone" "main" {
  name = "shop.test"
}

resource "aws_default_vpc" "kept" {}

resource "aws_security_group_rule" "office" {
  type              = "ingress"
  security_group_id = aws_security_group.web.id
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.1.0.0/16"]
}

resource "aws_route53_record" "api_blue" {
  zone_id        = aws_route53_zone.main.zone_id
  name           = "api.shop.test"
  type           = "A"
  ttl            = 60
  records        = ["192.0.2.1"]
  set_identifier = "blue"

  weighted_routing_policy {
    weight = 100
  }
}
