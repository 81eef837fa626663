variable "env" {
  default = "staging"
}

resource "aws_s3_bucket" "staging" {
  bucket = "acme-${var.env}"
}

