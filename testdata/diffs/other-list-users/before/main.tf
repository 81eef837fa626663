variable "contractor_users" {
  type = list(string)
}

resource "aws_iam_user" "contractor" {
  count = length(var.contractor_users)
  name = var.contractor_users[count.index]
}

