resource "terraform_data" "this" {
  for_each = toset(["a", "b"])
  input = each.key
}

moved {
  from = terraform_data.a
  to = terraform_data.this["a"]
}

