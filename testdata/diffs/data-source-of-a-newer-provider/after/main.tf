variable "site" {}

variable "shop" {}

data "cloudflare_zones" "site" {
  name = var.site
}

resource "cloudflare_page_rule" "static" {
  zone_id = data.cloudflare_zones.site.result[0].id
  target  = "*/assets/*"
}
