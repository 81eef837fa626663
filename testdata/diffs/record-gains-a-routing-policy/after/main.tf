variable "zone" {}

resource "aws_route53_record" "front" {
  zone_id        = var.zone
  name           = "shop"
  type           = "A"
  ttl            = 60
  records        = ["192.0.2.7"]
  set_identifier = "north"

  weighted_routing_policy {
    weight = 10
  }
}

output "host" {
  value = aws_route53_record.front.fqdn
}
