resource "aws_s3_bucket" "exports" {
  bucket = trimspace(file("${path.module}/name.txt"))
}

output "motto" {
  value = file("${path.module}/motto.txt")
}
