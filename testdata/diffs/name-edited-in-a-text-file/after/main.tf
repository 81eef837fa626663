resource "aws_s3_bucket" "exports" {
  bucket = trimspace(file("name.txt"))
}
