terraform {
  backend "local" {}
}
module "tenant" {
  source = "./mod"
  tenant = "globex"
}
