module "queue" {
  source = "./q"
  for_each = toset(["orders", "emails", "audit"])
  name = each.key
}

