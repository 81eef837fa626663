variable "robots" {
  type = list(string)
}

resource "aws_iam_user" "login" {
  count = length(var.robots)
  name  = var.robots[count.index]
}
