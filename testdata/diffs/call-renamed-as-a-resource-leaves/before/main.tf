module "app" {
  source = "./app"
  name   = "shop"
  owner  = "web"
}
