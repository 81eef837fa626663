module "acme" {
  source = "./mod"
  tenant = "acme"
}
module "globex" {
  source = "./mod"
  tenant = "globex"
}
moved {
  from = module.t1
  to   = module.globex
}
moved {
  from = module.t2
  to   = module.acme
}
