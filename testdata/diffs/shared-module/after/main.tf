module "a" {
  source = "./app"
  ns = "a"
}

module "b" {
  source = "./app"
  ns = "b"
}

