variable "users" {
  type = list(string)
  default = ["ann", "bob"]
}

resource "aws_iam_user" "u" {
  for_each = toset(var.users)
  name = each.value
}

