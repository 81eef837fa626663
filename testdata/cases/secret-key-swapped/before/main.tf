resource "random_password" "redis" { length = 24 }
resource "kubernetes_secret_v1" "env" {
  metadata { name = "env" }
  data = { REDIS_PASSWORD = random_password.redis.result, K = "S3CR3T-CANARY" }
}
