module "tenant" {
  source   = "./tenant"
  for_each = toset(["globex", "initech"])
  name     = each.key
}

