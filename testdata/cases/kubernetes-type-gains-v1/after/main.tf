resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "default"
  }

  data = { level = "info" }
}

resource "kubernetes_config_map_v1" "flags" {
  metadata {
    name      = "flags"
    namespace = "kube-public"
  }

  data = { level = "info" }
}
