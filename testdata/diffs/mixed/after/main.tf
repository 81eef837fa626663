resource "tls_private_key" "blog" {
  algorithm = "ED25519"
}

resource "github_repository_deploy_key" "blog" {
  repository = "blog"
  title = "deploy"
  key = tls_private_key.blog.public_key_openssh
}

resource "helm_release" "cache" {
  name = "redis"
  chart = "redis"
  values = [yamlencode({ auth = { password = "SEKRETredis" } })]
  set {
  name = "auth.sentinelPassword"
  value = "SEKRETsent"
  }
}

