resource "terraform_data" "job" {
  triggers_replace = { db = "orders" }

  provisioner "local-exec" {
    command = "seed ${self.triggers_replace.db}"
  }
}
