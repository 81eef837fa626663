resource "random_uuid" "site" {
  for_each = toset(["eu", "us", "ap"])
}
