resource "cloudflare_record" "acme_www" {
  zone_id = var.acme_zone
  name = "www"
  type = "CNAME"
  content = "pages.dev"
}

variable "acme_zone" {
}

