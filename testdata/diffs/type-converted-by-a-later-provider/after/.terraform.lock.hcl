provider "registry.terraform.io/cloudflare/cloudflare" {
  version = "5.1.0"
}
