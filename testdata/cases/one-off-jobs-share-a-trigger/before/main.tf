resource "terraform_data" "seed_demo_data" {
  triggers_replace = [local_file.conf.content_sha256]
  provisioner "local-exec" { command = "echo seed_demo_data" }
}
resource "null_resource" "install_fluentd" {
  triggers = { cluster = "prod-eu" }
  provisioner "local-exec" { command = "echo install_fluentd" }
}
resource "local_file" "conf" {
  filename = "out/app.conf"
  content  = "port=80"
}
