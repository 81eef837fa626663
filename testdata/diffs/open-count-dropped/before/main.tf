resource "aws_instance" "w" {
count=var.n
ami=var.a
}
variable "a" {}
variable "n" {}
