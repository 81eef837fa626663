resource "aws_instance" "build_agent" {
  ami = "ami-1"
  instance_type = "c6i.4xlarge"
  subnet_id = "subnet-1"
  key_name = "ops"
  monitoring = true
}

