module "env0" {
  source = "./environment"
}

module "env1" {
  source = "./environment"
}
