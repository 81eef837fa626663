resource "aws_kms_key" "uploads" {
  description = "For uploads"
}

resource "aws_kms_alias" "uploads" {
  name          = "alias/uploads"
  target_key_id = aws_kms_key.uploads.key_id
}
