resource "kubernetes_config_map_v1" "settings" {
  metadata { name = "shared" }
  lifecycle { ignore_changes = all }
}

resource "kubernetes_manifest" "node" {
  manifest        = { apiVersion = "v1", kind = "Node", metadata = { name = "shared" } }
  computed_fields = ["spec", "metadata.labels", "metadata.annotations"]
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata { name = "shared" }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "app"
          image = "app"
        }
        container {
          name  = "proxy"
          image = "proxy"
        }
      }
    }
  }
  lifecycle { ignore_changes = all }
}

resource "kubernetes_labels" "old_team" {
  api_version   = "v1"
  kind          = "ConfigMap"
  field_manager = "labels"
  metadata { name = kubernetes_config_map_v1.settings.metadata[0].name }
  labels = { team = "shop" }
}

resource "kubernetes_config_map_v1_data" "old_limits" {
  metadata { name = kubernetes_config_map_v1.settings.metadata[0].name }
  field_manager = "data"
  data          = { limit = "1" }
}

resource "kubernetes_env" "old_flags" {
  api_version = "apps/v1"
  kind        = "Deployment"
  metadata { name = kubernetes_deployment_v1.web.metadata[0].name }
  container     = "app"
  field_manager = "env"
  env {
    name  = "DEBUG"
    value = "1"
  }
}

resource "kubernetes_node_taint" "old_gpu" {
  force         = true
  field_manager = "taints"
  metadata { name = kubernetes_manifest.node.manifest.metadata.name }
  taint {
    key    = "gpu"
    value  = "1"
    effect = "NoSchedule"
  }
}
