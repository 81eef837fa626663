variable "names" {
  type = set(string)
}

module "queue" {
  source   = "./queue"
  for_each = var.names
  name     = each.key
}
