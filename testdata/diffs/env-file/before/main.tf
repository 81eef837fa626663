resource "random_password" "redis" {
  length = 32
}

resource "local_file" "env" {
  filename = ".env"
  content = "REDIS_PASSWORD=${random_password.redis.result}"
}

