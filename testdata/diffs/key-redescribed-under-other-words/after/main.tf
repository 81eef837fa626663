resource "aws_kms_key" "uploads_fips" {
  description = "Encrypts the uploads"
}

resource "aws_kms_alias" "uploads" {
  name          = "alias/uploads"
  target_key_id = aws_kms_key.uploads_fips.key_id
}
