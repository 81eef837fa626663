provider "kubernetes" {
  config_path = "~/.kube/config"
  config_context = "prod"
}

resource "kubernetes_namespace" "prod" {
  metadata {
  name = "monitoring"
  }
}

