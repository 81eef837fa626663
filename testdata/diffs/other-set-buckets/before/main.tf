variable "log_buckets" {
  type = set(string)
}

resource "aws_s3_bucket" "log" {
  for_each = var.log_buckets
  bucket = each.key
}

