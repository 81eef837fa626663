resource "terraform_data" "warm_cache" {
  triggers_replace = [random_id.release.hex]
  provisioner "local-exec" { command = "echo warm_cache" }
}
