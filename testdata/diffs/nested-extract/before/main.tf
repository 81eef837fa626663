module "m" {
  source = "./m"
  for_each = var.envs
  name = each.key
}

variable "envs" {
  default = { a = 1 }
}

