variable "password" {
  type      = string
  sensitive = true
  default   = "pw-S3CR3T-CANARY-7f3a"
}

resource "terraform_data" "credential" {
  input = var.password
}

resource "aws_ssm_parameter" "database_url" {
  name           = "/shop/database-url"
  type           = "String"
  description    = "Primary database"
  insecure_value = "postgres://shop:${nonsensitive(var.password)}@db.example.com/shop"
}

resource "aws_ssm_parameter" "cache_url" {
  name           = "/shop/cache-url"
  type           = "String"
  insecure_value = "redis://:${nonsensitive(var.password)}@cache-2.example.com"
}
