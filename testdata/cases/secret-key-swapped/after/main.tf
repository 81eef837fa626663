resource "random_password" "rabbitmq" { length = 24 }
resource "kubernetes_secret_v1" "env" {
  metadata { name = "env" }
  data = { RABBITMQ_PASSWORD = random_password.rabbitmq.result, K = "S3CR3T-CANARY" }
}
