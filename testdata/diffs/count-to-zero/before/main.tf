resource "terraform_data" "a" {
  count = 3
  input = "a"
}

resource "terraform_data" "b" {
  input = "b"
}

