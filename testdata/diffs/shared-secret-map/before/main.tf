resource "random_password" "grafana" {
  length = 32
}

resource "kubernetes_secret" "oauth" {
  metadata {
  name = "oauth"
  }
  data = { grafana = random_password.grafana.result }
}

