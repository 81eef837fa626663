locals {
  robots = yamldecode(file("${path.module}/robots.yaml"))
}

resource "random_password" "robot" {
  count  = length(local.robots)
  length = 24
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins"
  content  = yamlencode(zipmap(local.robots, random_password.robot[*].result))
}
