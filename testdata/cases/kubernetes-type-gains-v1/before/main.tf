resource "kubernetes_config_map" "settings" {
  metadata {
    name      = "settings"
    namespace = "default"
  }

  data = { level = "info" }
}

resource "kubernetes_config_map" "flags" {
  metadata {
    name      = "flags"
    namespace = "default"
  }

  data = { level = "info" }
}
