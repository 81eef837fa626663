variable "users" {
  type = list(string)
  default = ["ann", "bob"]
}

resource "aws_iam_user" "u" {
  count = length(var.users)
  name = var.users[count.index]
}

