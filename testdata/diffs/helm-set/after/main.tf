resource "random_password" "rabbitmq" {
  length = 32
}

resource "helm_release" "app" {
  name = "app"
  chart = "app"
  set_sensitive {
  name = "rabbitmq.password"
  value = random_password.rabbitmq.result
  }
}

