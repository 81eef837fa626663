variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

module "trial_initech" {
  source   = "./trial"
  customer = "initech"
}
module "trial_globex" {
  source   = "./trial"
  customer = "globex"
}
resource "local_sensitive_file" "accounts" {
  filename = "out/accounts.json"
  content  = jsonencode({ token = var.api_token, accounts = [module.trial_initech.account, module.trial_globex.account] })
}
