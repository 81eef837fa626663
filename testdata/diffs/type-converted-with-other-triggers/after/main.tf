resource "terraform_data" "migrate" {
  triggers_replace = { schema = "reports" }
}
