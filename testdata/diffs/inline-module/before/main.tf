module "key" {
  source = "./key"
}

