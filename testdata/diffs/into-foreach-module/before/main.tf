variable "names" {
  default = ["a", "b"]
}

resource "terraform_data" "this" {
  for_each = toset(var.names)
  input = each.key
}

