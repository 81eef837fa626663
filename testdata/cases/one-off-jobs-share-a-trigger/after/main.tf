resource "terraform_data" "purge_cdn_cache" {
  triggers_replace = [local_file.app_conf.content_sha256]
  provisioner "local-exec" { command = "echo purge_cdn_cache" }
}
resource "null_resource" "create_backup_bucket" {
  triggers = { cluster = "prod-eu" }
  provisioner "local-exec" { command = "echo create_backup_bucket" }
}
resource "local_file" "app_conf" {
  filename = "out/app.conf"
  content  = "port=80"
}
