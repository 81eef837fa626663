variable "pw" {
  sensitive = true
  default   = "S3CR3T-CANARY-k8s"
}
resource "kubernetes_config_map_v1" "frozen" {
  metadata {
    name = "frozen"
  }
  immutable = true
  data      = { level = "debug" }
}
resource "kubernetes_secret_v1" "frozen" {
  metadata {
    name = "frozen"
  }
  immutable = true
  data      = { key = "S3CR3T-CANARY-2" }
}
resource "kubernetes_secret_v1" "plain" {
  metadata {
    name = "plain"
  }
  data = { key = "S3CR3T-CANARY-4" }
}
resource "kubernetes_role_binding_v1" "ci" {
  metadata {
    name = "ci"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "edit"
  }
  subject {
    kind = "User"
    name = "ci"
  }
}
resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    cluster_ip = "None"
    port {
      port = 80
    }
  }
}
resource "kubernetes_deployment_v1" "web" {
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
          image = "web:2"
          env {
            name  = "DB_URL"
            value = "pg://u:${var.pw}@db"
          }
        }
      }
    }
  }
}
resource "kubernetes_job_v1" "migrate" {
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
          image = "web:2"
          env {
            name  = "DB_URL"
            value = "pg://u:${var.pw}@db"
          }
        }
      }
    }
  }
}
resource "kubernetes_persistent_volume_claim_v1" "data" {
  wait_until_bound = false
  metadata {
    name = "data"
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { storage = "5Gi" }
    }
  }
}
resource "kubernetes_resource_quota_v1" "quota" {
  count = 0
  metadata {
    name = "q"
  }
}
