variable "names" {
  type = list(string)
}

resource "random_password" "this" {
  count  = length(var.names)
  length = 24
}

resource "local_sensitive_file" "all" {
  filename = "out/logins.json"
  content  = jsonencode(zipmap(var.names, random_password.this[*].result))
}
