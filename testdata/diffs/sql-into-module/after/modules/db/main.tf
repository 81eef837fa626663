variable "name" {
}

resource "random_password" "this" {
  length = 32
  special = false
}

resource "google_sql_database_instance" "this" {
  name = var.name
  database_version = "POSTGRES_15"
  root_password = "SEKRETroot99"
}

resource "google_sql_user" "this" {
  name = "app"
  instance = google_sql_database_instance.this.name
  password = random_password.this.result
}

