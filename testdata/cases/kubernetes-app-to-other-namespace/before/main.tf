resource "kubernetes_namespace_v1" "staging" {
  metadata { name = "staging-a" }
}
resource "random_password" "staging" { length = 30 }
resource "kubernetes_secret_v1" "staging" {
  metadata {
    name      = "db"
    namespace = kubernetes_namespace_v1.staging.id
  }
  data = { url = "postgres://app:${urlencode(random_password.staging.result)}@db/app", k = "S3CR3T-CANARY" }
}
resource "kubernetes_config_map_v1" "staging" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.staging.id
  }
  data = { LOG = "info" }
}
