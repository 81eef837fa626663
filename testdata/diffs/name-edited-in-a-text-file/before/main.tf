resource "aws_s3_bucket" "reports" {
  bucket = trimspace(file("name.txt"))
}
