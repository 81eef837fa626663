resource "random_password" "alice" {
  length = 32
}

resource "google_sql_user" "analyst" {
  name = "alice"
  instance = "db"
  password = random_password.alice.result
}

