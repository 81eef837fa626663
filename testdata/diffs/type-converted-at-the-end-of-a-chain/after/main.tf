resource "terraform_data" "migrate" {
  triggers_replace = { schema = "billing" }
}

moved {
  from = terraform_data.job
  to   = terraform_data.migrate
}
