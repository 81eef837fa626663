resource "random_password" "signing" {
  length = 32
}
resource "local_sensitive_file" "env" {
  filename = "out/app.env"
  content = templatefile("${path.module}/env.tftpl", { signing = random_password.signing.result })
}
