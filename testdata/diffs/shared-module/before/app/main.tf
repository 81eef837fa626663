resource "kubernetes_namespace" "ns" {
  metadata {
  name = var.ns
  }
}

resource "kubernetes_secret" "pull" {
  metadata {
  name = "registry"
  namespace = kubernetes_namespace.ns.metadata[0].name
  }
  data = { auth = "SEKRETk8sauth" }
}

variable "ns" {
}

