resource "null_resource" "deploy_api" {
  triggers = { version = "1.5" }
  provisioner "local-exec" {
    command = "echo api"
  }
}
resource "null_resource" "deploy_worker" {
  triggers = { version = "1.4" }
  provisioner "local-exec" {
    command = "echo worker"
  }
}
resource "random_password" "db" {
  for_each = { staging = "4", prod = "3" }
  length   = 24
  keepers  = { rotation = each.value }
}
output "pw" {
  value     = { for k, p in random_password.db : k => p.result }
  sensitive = true
}

