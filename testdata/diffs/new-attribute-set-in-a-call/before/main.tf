module "pay" {
  source = "./queues"
  app    = { name = terraform.workspace }
}
