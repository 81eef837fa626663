provider "kubernetes" {
  config_path = "~/.kube/config"
  config_context = "staging"
}

resource "kubernetes_namespace" "staging" {
  metadata {
  name = "monitoring"
  }
}

