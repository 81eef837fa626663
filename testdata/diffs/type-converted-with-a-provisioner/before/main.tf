resource "null_resource" "job" {
  triggers = { db = "orders" }

  provisioner "local-exec" {
    command = "seed ${self.triggers.db}"
  }
}
