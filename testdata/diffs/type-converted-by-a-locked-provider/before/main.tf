variable "zone" {}

resource "cloudflare_record" "www" {
  zone_id = var.zone
  name    = "www.example.com"
  type    = "A"
  value   = "192.0.2.1"
}
