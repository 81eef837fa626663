variable "contractor_users" {
  type = set(string)
}

resource "aws_iam_user" "contractor" {
  for_each = var.contractor_users
  name = each.value
}

