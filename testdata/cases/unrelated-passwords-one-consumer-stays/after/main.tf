resource "random_password" "jwt" {
  length = 24
}
resource "terraform_data" "app" {
  input = { host = "db", jwt = random_password.jwt.result }
}
resource "terraform_data" "mail" {
  input = { host = "mx" }
}
resource "random_password" "grafana" {
  length = 40
}
resource "local_sensitive_file" "grafana" {
  filename = "out/grafana"
  content  = random_password.grafana.result
}

