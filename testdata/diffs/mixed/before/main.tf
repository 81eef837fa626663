resource "tls_private_key" "shop" {
  algorithm = "ED25519"
}

resource "github_repository_deploy_key" "shop" {
  repository = "shop"
  title = "deploy"
  key = tls_private_key.shop.public_key_openssh
}

resource "helm_release" "redis" {
  name = "redis"
  chart = "redis"
  values = [yamlencode({ auth = { password = "SEKRETredis" } })]
  set {
  name = "auth.sentinelPassword"
  value = "SEKRETsent"
  }
}

