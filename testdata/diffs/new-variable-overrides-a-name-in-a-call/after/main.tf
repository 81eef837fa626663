module "shop" {
  source      = "./queues"
  app         = "shop"
  custom_name = "mail"
}
