module "acme" {
  source = "./t"
  name = "acme"
}

