module "orders" {
  source = "./service"
}
