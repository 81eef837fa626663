variable "robots" {
  type = list(string)
}

resource "random_password" "robot" {
  count  = length(var.robots)
  length = 24
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins"
  content  = yamlencode(zipmap(var.robots, random_password.robot[*].result))
}
