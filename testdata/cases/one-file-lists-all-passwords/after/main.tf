resource "random_password" "member" {
  for_each = toset(["mail", "search"])

  length = 20
}

resource "local_sensitive_file" "htpasswd" {
  filename = "out/members.json"
  content  = jsonencode({ for name, password in random_password.member : name => password.result })
}
