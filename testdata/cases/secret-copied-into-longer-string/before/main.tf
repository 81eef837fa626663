variable "password" {
  type      = string
  sensitive = true
  default   = "pw-S3CR3T-CANARY-7f3a"
}

resource "terraform_data" "password" {
  input = var.password
}

resource "aws_ssm_parameter" "db" {
  name           = "/shop/database-url"
  type           = "String"
  description    = "Database"
  insecure_value = "postgres://shop:${nonsensitive(var.password)}@db.example.com/shop"
}

resource "aws_ssm_parameter" "cache" {
  name           = "/shop/cache-url"
  type           = "String"
  insecure_value = "redis://:${nonsensitive(var.password)}@cache-1.example.com"
}
