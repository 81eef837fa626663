resource "random_pet" "builder" {
  lifecycle {
    ignore_changes = [keepers]
  }
}
