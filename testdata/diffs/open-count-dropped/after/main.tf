resource "aws_instance" "w" {
ami=var.a
}
variable "a" {}
