resource "vault_token" "ci" {
  for_each = toset(["argo", "jenkins"])
  policies = ["ci"]
  ttl      = "240h"
}
resource "kubernetes_secret_v1" "tokens" {
  metadata { name = "tokens" }
  data = { for k, t in vault_token.ci : k => t.client_token }
}
