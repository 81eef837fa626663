resource "aws_instance" "runner" {
  ami = var.ami
  instance_type = "t3.micro"
  subnet_id = var.subnet
  user_data = "export API_KEY=SEKRETrunner"
  tags = { Name = "runner" }
}

variable "ami" {
}

variable "subnet" {
}

resource "aws_kms_key" "runner" {
  description = "runner data"
  enable_key_rotation = true
}

