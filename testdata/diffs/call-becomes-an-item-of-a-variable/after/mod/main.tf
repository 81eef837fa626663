variable "tenant" {

}
resource "random_password" "db" {
  length = 20
}
resource "local_sensitive_file" "f" {
  filename = "out/${var.tenant}"
  content  = random_password.db.result
}
