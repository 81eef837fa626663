variable "s" {
  default   = { user = "admin", pw = "S3CR3T-CANARY-1" }
  sensitive = true
}
resource "terraform_data" "a2" {
  triggers_replace = "a"
  input            = "x"
}
resource "terraform_data" "b2" {
  triggers_replace = "b"
  input            = { y = "x" }
}
resource "local_sensitive_file" "c2" {
  filename = "out/${var.s.pw}"
  content  = "x"
}
resource "random_pet" "p2" {
  prefix = var.s.pw
}
resource "terraform_data" "d2" {
  triggers_replace = "d"
  input            = "x"
}
resource "terraform_data" "e2" {
  triggers_replace = "e"
  input            = "y"
}
resource "terraform_data" "f2" {
  triggers_replace = "f"
  input            = "z"
}

