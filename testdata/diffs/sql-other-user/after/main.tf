resource "random_password" "bob" {
  length = 32
}

resource "google_sql_user" "analyst" {
  name = "bob"
  instance = "db"
  password = random_password.bob.result
}

