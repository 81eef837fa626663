resource "cloudflare_record" "www" {
  zone_id = var.zone
  name = "www"
  type = "CNAME"
  content = "acme.pages.dev"
  ttl = 300
}

variable "zone" {
}

