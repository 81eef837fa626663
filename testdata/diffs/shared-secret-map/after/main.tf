resource "random_password" "harbor" {
  length = 32
}

resource "kubernetes_secret" "oauth" {
  metadata {
  name = "oauth"
  }
  data = { harbor = random_password.harbor.result }
}

