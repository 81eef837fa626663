module "all" {
  source = "./all"
}

