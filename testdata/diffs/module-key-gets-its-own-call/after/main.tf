variable "names" {
  type = set(string)
}

module "queue" {
  source   = "./queue"
  for_each = setsubtract(var.names, ["audit"])
  name     = each.key
}

module "audit" {
  source = "./queue"
  name   = "audit"
}
