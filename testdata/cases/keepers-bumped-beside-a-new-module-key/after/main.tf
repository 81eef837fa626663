module "logins" {
  source   = "./logins"
  for_each = { shop = ["summer", "autumn"], blog = ["winter"] }
  seasons  = each.value
}
