locals {
  names = ["web", "api", "jobs"]
}

resource "random_password" "service" {
  count = length(local.names)

  length = 24
}

resource "local_sensitive_file" "credentials" {
  count = length(local.names)

  filename = "out/${local.names[count.index]}.password"
  content  = random_password.service[count.index].result
}
