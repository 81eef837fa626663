resource "terraform_data" "x" {
  count = 1
  input = "x"
}

moved {
  from = terraform_data.x
  to = terraform_data.x[0]
}

