variable "name" {}
variable "token" {}
resource "kubernetes_role_v1" "this" {
  metadata { name = var.name }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}
resource "kubernetes_role_binding_v1" "this" {
  metadata { name = var.name }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.this.metadata[0].name
  }
  subject {
    kind = "ServiceAccount"
    name = var.name
  }
}
resource "random_password" "this" { length = 32 }
resource "kubernetes_secret_v1" "this" {
  metadata { name = var.name }
  data = { api = var.token, encryption_key = random_password.this.result }
}
resource "kubernetes_config_map_v1" "this" {
  metadata { name = var.name }
  data = { url = "https://hooks.example.test/${var.token}", level = "info" }
}
