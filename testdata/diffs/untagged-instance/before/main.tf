resource "aws_instance" "bastion" {
  ami = "ami-1"
  instance_type = "t3.nano"
  subnet_id = "subnet-1"
  key_name = "ops"
  monitoring = true
}

