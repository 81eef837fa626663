locals {
  robots = ["deploy", "backup", "metrics"]
}

resource "random_password" "robot" {
  count  = length(local.robots)
  length = 24
}

resource "local_sensitive_file" "env" {
  count    = length(local.robots)
  filename = "out/${count.index}.env"
  content  = "USER=${local.robots[count.index]}\nPASSWORD=${random_password.robot[count.index].result}\n"
}
