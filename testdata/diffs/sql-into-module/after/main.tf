variable "env" {
}

module "db" {
  source = "./modules/db"
  name = "orders-${var.env}"
}

