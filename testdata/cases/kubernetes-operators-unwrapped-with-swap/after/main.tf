variable "api_token" {
  default   = "S3CR3T-CANARY-second"
  sensitive = true
}

locals { operators = toset(["backup", "reaper", "audit"]) }
resource "kubernetes_role_v1" "operator" {
  for_each = local.operators
  metadata { name = each.key }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get", "list"]
  }
}
resource "kubernetes_role_binding_v1" "operator" {
  for_each = local.operators
  metadata { name = each.key }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.operator[each.key].metadata[0].name
  }
  subject {
    kind = "ServiceAccount"
    name = each.key
  }
}
resource "random_password" "operator" {
  for_each = local.operators
  length = 32
}
resource "kubernetes_secret_v1" "operator" {
  for_each = local.operators
  metadata { name = each.key }
  data = { api = var.api_token, encryption_key = random_password.operator[each.key].result }
}
resource "kubernetes_config_map_v1" "operator" {
  for_each = local.operators
  metadata { name = each.key }
  data = { url = "https://hooks.example.test/${var.api_token}", level = "warn" }
}
