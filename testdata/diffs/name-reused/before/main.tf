resource "terraform_data" "db" {
  input = "primary"
}

