variable "name" {
}

module "in" {
  source = "../in"
  name = var.name
}

