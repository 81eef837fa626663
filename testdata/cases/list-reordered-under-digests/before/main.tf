locals {
  robots = ["deploy", "backup", "metrics"]
}

resource "random_password" "robot" {
  count  = length(local.robots)
  length = 24
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins"
  content  = join("\n", [for place, name in local.robots : "${name} ${md5("${random_password.robot[place].result}${name}")}"])
}
