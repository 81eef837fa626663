resource "random_password" "redis" {
  length = 32
}

resource "helm_release" "app" {
  name = "app"
  chart = "app"
  set_sensitive {
  name = "redis.password"
  value = random_password.redis.result
  }
}

