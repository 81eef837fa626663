variable "service_users" {
  type = set(string)
}

resource "aws_iam_user" "service" {
  for_each = var.service_users
  name = each.value
}

