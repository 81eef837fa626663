module "orders" {
  source = "./q"
  name = "orders"
}

module "emails" {
  source = "./q"
  name = "emails"
}

