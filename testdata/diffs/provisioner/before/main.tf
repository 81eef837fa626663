resource "null_resource" "seed_db" {
  provisioner "local-exec" {
  command = "./seed_db.sh --token SEKRETseed_db"
  }
}

