resource "null_resource" "warm_cache" {
  provisioner "local-exec" {
  command = "./warm_cache.sh --token SEKRETwarm_cache"
  }
}

