variable "backup_buckets" {
  type = set(string)
}

resource "aws_s3_bucket" "backup" {
  for_each = var.backup_buckets
  bucket = each.key
}

