resource "terraform_data" "a" {
  count = 2
  input = "a"
}

resource "terraform_data" "b" {
  count = 0
  input = "b"
}

