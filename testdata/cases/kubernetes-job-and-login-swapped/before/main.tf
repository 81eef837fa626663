variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

resource "kubernetes_namespace_v1" "this" {
  metadata { name = "shop" }
}
resource "kubernetes_job_v1" "backfill_orders" {
  wait_for_completion = false
  metadata {
    generate_name = "oneoff-"
    namespace     = kubernetes_namespace_v1.this.metadata[0].name
  }
  spec {
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name    = "task"
          image   = "registry.example/shop:3.1"
          command = ["rake", "backfill_orders"]
          env {
            name  = "TOKEN"
            value = var.api_token
          }
        }
      }
    }
  }
}
resource "random_password" "northwind" { length = 24 }
resource "kubernetes_secret_v1" "basic_auth" {
  metadata {
    name      = "staging-basic-auth"
    namespace = kubernetes_namespace_v1.this.metadata[0].name
  }
  type = "kubernetes.io/basic-auth"
  data = { username = "northwind", password = random_password.northwind.result }
}
