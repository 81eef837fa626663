variable "names" {
  default = ["a", "b"]
}

module "b" {
  source = "./b"
  for_each = toset(var.names)
  name = each.key
}

