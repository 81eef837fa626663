locals {
  robots = ["deploy", "backup", "metrics"]
}

resource "random_password" "robot" {
  count  = length(local.robots)
  length = 24
}

resource "local_sensitive_file" "logins" {
  filename = "out/logins.json"
  content = jsonencode({
    for place, name in local.robots : name => { auth = base64encode("${name}:${random_password.robot[place].result}") }
  })
}
