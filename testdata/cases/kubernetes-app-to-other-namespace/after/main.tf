resource "kubernetes_namespace_v1" "preview" {
  metadata { name = "preview" }
}
resource "random_password" "preview" { length = 30 }
resource "kubernetes_secret_v1" "preview" {
  metadata {
    name      = "db"
    namespace = kubernetes_namespace_v1.preview.id
  }
  data = { url = "postgres://app:${urlencode(random_password.preview.result)}@db/app", k = "S3CR3T-CANARY" }
}
resource "kubernetes_config_map_v1" "preview" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.preview.id
  }
  data = { LOG = "info" }
}
