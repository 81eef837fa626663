resource "random_password" "cache" {
  length = 32
}
resource "local_sensitive_file" "env" {
  filename = "out/app.env"
  content = templatefile("${path.module}/env.tftpl", { cache = random_password.cache.result })
}
