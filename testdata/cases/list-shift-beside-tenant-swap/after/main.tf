locals {
  jobs      = ["cron", "backup"]
  passwords = [for i, name in local.jobs : random_password.job[i].result]
}

resource "random_password" "job" {
  count = length(local.jobs)

  length = 48
}

resource "null_resource" "job" {
  count = length(local.jobs)

  triggers = { name = local.jobs[count.index], password = local.passwords[count.index] }
}

resource "random_password" "globex" {
  length = 16
}

resource "local_sensitive_file" "globex" {
  filename = "out/globex.env"
  content  = random_password.globex.result
}
