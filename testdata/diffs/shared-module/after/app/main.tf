resource "kubernetes_namespace" "this" {
  metadata {
  name = var.ns
  }
}

resource "kubernetes_secret" "registry" {
  metadata {
  name = "registry"
  namespace = kubernetes_namespace.this.metadata[0].name
  }
  data = { auth = "SEKRETk8sauth" }
}

variable "ns" {
}

