locals {
  jobs      = ["mail", "cron", "backup"]
  passwords = [for i, name in local.jobs : random_password.job[i].result]
}

resource "random_password" "job" {
  count = length(local.jobs)

  length = 16
}

resource "null_resource" "job" {
  count = length(local.jobs)

  triggers = { name = local.jobs[count.index], password = local.passwords[count.index] }
}

resource "random_password" "acme" {
  length = 16
}

resource "local_sensitive_file" "acme" {
  filename = "out/acme.env"
  content  = random_password.acme.result
}
