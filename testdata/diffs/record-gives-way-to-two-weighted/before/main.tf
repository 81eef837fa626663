variable "zone" {}

resource "aws_route53_record" "shop" {
  zone_id = var.zone
  name    = "shop"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.7"]
}

output "host" {
  value = aws_route53_record.shop.fqdn
}
