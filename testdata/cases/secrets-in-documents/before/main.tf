variable "s" {
  default   = { user = "admin", pw = "S3CR3T-CANARY-1" }
  sensitive = true
}
resource "terraform_data" "a" {
  triggers_replace = "a"
  input            = jsonencode(var.s)
}
resource "terraform_data" "b" {
  triggers_replace = "b"
  input            = { (var.s.pw) = "x" }
}
resource "local_file" "c" {
  filename = "out/${var.s.pw}"
  content  = "x"
}
resource "random_pet" "p" {
  prefix = var.s.pw
}
resource "terraform_data" "d" {
  triggers_replace = "d"
  input            = sensitive(jsonencode({ k = "S3CR3T-CANARY-2", z = 1 }))
}
resource "terraform_data" "e" {
  triggers_replace = "e"
  input            = jsondecode(terraform_data.d.output).k
}
resource "terraform_data" "f" {
  triggers_replace = "f"
  input            = upper(terraform_data.a.output)
}

