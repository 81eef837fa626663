resource "random_password" "grafana" {
  length = 32
}

resource "keycloak_openid_client" "grafana" {
  realm_id = "main"
  client_id = "grafana"
  access_type = "CONFIDENTIAL"
  client_secret = random_password.grafana.result
}

resource "random_password" "argo" {
  length = 32
}

resource "keycloak_openid_client" "argo" {
  realm_id = "main"
  client_id = "argo"
  access_type = "CONFIDENTIAL"
  client_secret = random_password.argo.result
}

