variable "subnet_id" {}
variable "vpc_id" {}
variable "release" {}
variable "token" {}
resource "aws_security_group" "this" {
  name_prefix = "web-"
  vpc_id      = var.vpc_id
}
resource "aws_instance" "this" {
  ami                    = "ami-12c6146b"
  instance_type          = "t3.small"
  subnet_id              = var.subnet_id
  vpc_security_group_ids = [aws_security_group.this.id]
  user_data              = "#!/bin/sh\ninstall-shop ${var.release} --token ${var.token}\n"
  tags                   = { Name = "web" }
}
