resource "random_pet" "server" {
  lifecycle {
    ignore_changes = [keepers]
  }
}
