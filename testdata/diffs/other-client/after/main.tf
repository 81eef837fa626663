resource "random_password" "harbor" {
  length = 32
}

resource "keycloak_openid_client" "harbor" {
  realm_id = "main"
  client_id = "harbor"
  access_type = "CONFIDENTIAL"
  client_secret = random_password.harbor.result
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

