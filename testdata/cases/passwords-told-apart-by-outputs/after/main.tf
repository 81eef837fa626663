resource "random_password" "writer" {
  length = 24
}

output "write_password" {
  value     = random_password.writer.result
  sensitive = true
}

resource "random_password" "reader" {
  length = 24
}

output "read_password" {
  value     = random_password.reader.result
  sensitive = true
}

resource "random_password" "metrics" {
  length = 24
}

output "metrics_password" {
  value     = random_password.metrics.result
  sensitive = true
}
