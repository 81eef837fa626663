variable "env" {
}

resource "aws_s3_bucket" "staging" {
  bucket = "acme-${var.env}"
}

