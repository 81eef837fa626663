variable "env" {
  default = "prod"
}

resource "aws_s3_bucket" "prod" {
  bucket = "acme-${var.env}"
}

