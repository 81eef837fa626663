variable "names" {
  type = set(string)
}

resource "aws_ecr_repository" "this" {
  for_each = var.names
  name = each.key
}

