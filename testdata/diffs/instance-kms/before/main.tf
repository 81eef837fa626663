resource "aws_instance" "vpn" {
  ami = var.ami
  instance_type = "t3.micro"
  subnet_id = var.subnet
  user_data = "export API_KEY=SEKRETvpn"
  tags = { Name = "vpn" }
}

variable "ami" {
}

variable "subnet" {
}

resource "aws_kms_key" "vpn" {
  description = "vpn data"
  enable_key_rotation = true
}

