module "shop" {
  source = "./queues"
  app    = "shop"
}
