resource "terraform_data" "x" {
  input = "x"
}

moved {
  from = terraform_data.x
  to = terraform_data.x[0]
}

