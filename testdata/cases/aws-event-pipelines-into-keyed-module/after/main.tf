variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

module "pipeline" {
  source   = "./pipeline"
  for_each = toset(["orders", "refunds"])
  name     = each.key
  token    = var.api_token
}
