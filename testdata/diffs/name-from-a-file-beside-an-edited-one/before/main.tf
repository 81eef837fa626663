resource "aws_s3_bucket" "reports" {
  bucket = trimspace(file("${path.module}/name.txt"))
}

output "motto" {
  value = file("${path.module}/motto.txt")
}
