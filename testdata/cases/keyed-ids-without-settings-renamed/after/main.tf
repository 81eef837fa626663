resource "random_uuid" "region" {
  for_each = toset(["eu", "us", "ap"])
}
