variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}
module "backup" {
  source = "./operator"
  name   = "backup"
  token  = var.api_token
}
module "reaper" {
  source = "./operator"
  name   = "reaper"
  token  = var.api_token
}
module "scaler" {
  source = "./operator"
  name   = "scaler"
  token  = var.api_token
}
