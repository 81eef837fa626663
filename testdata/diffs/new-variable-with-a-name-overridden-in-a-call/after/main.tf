module "shop" {
  source = "./queues"
  app    = "shop"
  queue  = "mail"
}
