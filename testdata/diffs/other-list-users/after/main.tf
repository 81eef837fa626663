variable "service_users" {
  type = list(string)
}

resource "aws_iam_user" "service" {
  count = length(var.service_users)
  name = var.service_users[count.index]
}

