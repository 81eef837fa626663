variable "pw" {
  sensitive = true
  default   = "S3CR3T-CANARY-k8s"
}
resource "kubernetes_config_map_v1" "a" {
  metadata {
    name = "frozen"
  }
  immutable = true
  data      = { level = "info" }
}
resource "kubernetes_secret_v1" "a" {
  metadata {
    name = "frozen"
  }
  immutable = true
  data      = { key = "S3CR3T-CANARY-1" }
}
resource "kubernetes_secret_v1" "b" {
  metadata {
    name = "plain"
  }
  data = { key = "S3CR3T-CANARY-3" }
}
resource "kubernetes_role_binding_v1" "a" {
  metadata {
    name = "ci"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  subject {
    kind = "User"
    name = "ci"
  }
}
resource "kubernetes_service_v1" "a" {
  metadata {
    name = "web"
  }
  spec {

    port {
      port = 80
    }
  }
}
resource "kubernetes_deployment_v1" "a" {
  wait_for_rollout = false
  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {

        container {
          name  = "c"
          image = "web:1"
          env {
            name  = "DB_URL"
            value = "pg://u:${var.pw}@db"
          }
        }
      }
    }
  }
}
resource "kubernetes_job_v1" "a" {
  wait_for_completion = false
  metadata {
    name = "migrate"
  }
  spec {
    template {
      metadata {
        labels = { app = "job" }
      }
      spec {
        restart_policy = "Never"
        container {
          name  = "c"
          image = "web:1"
          env {
            name  = "DB_URL"
            value = "pg://u:${var.pw}@db"
          }
        }
      }
    }
  }
}
resource "kubernetes_persistent_volume_claim_v1" "a" {
  wait_until_bound = false
  metadata {
    name = "data"
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { storage = "10Gi" }
    }
  }
}
resource "kubernetes_resource_quota_v1" "a" {
  count = 0
  metadata {
    name = "q"
  }
}
