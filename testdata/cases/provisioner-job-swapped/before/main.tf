resource "terraform_data" "seed_database" {
  triggers_replace = [random_id.release.hex]
  provisioner "local-exec" { command = "echo seed_database" }
}
