module "ca" { source = "./modules/ca" }
module "leaf" {
  source   = "./modules/leaf"
  for_each = toset(["server", "client"])
  cn       = each.key
  ca       = module.ca
}
