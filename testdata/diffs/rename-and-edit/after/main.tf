resource "cloudflare_record" "site" {
  zone_id = var.zone
  name = "www"
  type = "CNAME"
  content = "acme.pages.dev"
  ttl = 1
  proxied = true
}

variable "zone" {
}

