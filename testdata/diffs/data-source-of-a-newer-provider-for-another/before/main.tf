variable "site" {}

variable "shop" {}

data "cloudflare_zones" "site" {
  filter {
    name = var.site
  }
}

resource "cloudflare_page_rule" "assets" {
  zone_id = data.cloudflare_zones.site.zones[0].id
  target  = "*/assets/*"
}
