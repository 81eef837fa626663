resource "random_password" "db" {
  for_each = { staging = "4", prod = "3" }
  length   = 24
  keepers  = { rotation = each.value }
}
resource "local_sensitive_file" "env" {
  for_each = random_password.db
  filename = "out/${each.key}.env"
  content  = "PW=${each.value.result}"
}
resource "random_password" "api" {
  length  = 30
  keepers = { rotation = "4" }
}
resource "random_password" "web" {
  length  = 30
  keepers = { rotation = "3" }
}
resource "terraform_data" "api" {
  input = { name = "api", pw = random_password.api.result }
}
resource "terraform_data" "web" {
  input = { name = "web", pw = random_password.web.result }
}

