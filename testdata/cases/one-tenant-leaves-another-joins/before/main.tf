module "tenant" {
  source   = "./tenant"
  for_each = toset(["acme", "globex"])
  name     = each.key
}

