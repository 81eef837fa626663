resource "terraform_data" "primary" {
  input = "primary"
}

resource "terraform_data" "db" {
  input = "replica"
}

