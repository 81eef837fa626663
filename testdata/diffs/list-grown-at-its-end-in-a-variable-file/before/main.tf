variable "robots" {
  type = list(string)
}

resource "aws_iam_user" "robot" {
  count = length(var.robots)
  name  = var.robots[count.index]
}
