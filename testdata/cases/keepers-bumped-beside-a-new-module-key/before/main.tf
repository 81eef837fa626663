module "logins" {
  source   = "./logins"
  for_each = { shop = ["spring", "summer"] }
  seasons  = each.value
}
