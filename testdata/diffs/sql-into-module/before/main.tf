variable "env" {
}

resource "random_password" "orders" {
  length = 32
  special = false
}

resource "google_sql_database_instance" "orders" {
  name = "orders-${var.env}"
  database_version = "POSTGRES_15"
  root_password = "SEKRETroot99"
}

resource "google_sql_user" "orders" {
  name = "app"
  instance = google_sql_database_instance.orders.name
  password = random_password.orders.result
}

