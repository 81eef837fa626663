resource "null_resource" "migrate" {
  triggers = { schema = "billing" }
}
