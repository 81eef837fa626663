module "t1" {
  source = "./mod"
  tenant = "acme"
}
module "t2" {
  source = "./mod"
  tenant = "globex"
}
