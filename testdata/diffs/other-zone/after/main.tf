resource "cloudflare_record" "globex_www" {
  zone_id = var.globex_zone
  name = "www"
  type = "CNAME"
  content = "pages.dev"
}

variable "globex_zone" {
}

