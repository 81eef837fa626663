variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
}
resource "kubernetes_job_v1" "reindex_search" {
  wait_for_completion = false
  metadata {
    generate_name = "oneoff-"
    namespace     = kubernetes_namespace_v1.shop.metadata[0].name
  }
  spec {
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name    = "task"
          image   = "registry.example/shop:3.1"
          command = ["rake", "reindex_search"]
          env {
            name  = "TOKEN"
            value = var.api_token
          }
        }
      }
    }
  }
}
resource "random_password" "contoso" { length = 24 }
resource "kubernetes_secret_v1" "basic_auth" {
  metadata {
    name      = "staging-basic-auth"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  type = "kubernetes.io/basic-auth"
  data = { username = "contoso", password = random_password.contoso.result }
}
