resource "tls_private_key" "bastion" {
  algorithm = "RSA"
  rsa_bits = 4096
}

resource "aws_key_pair" "bastion" {
  key_name = "bastion"
  public_key = tls_private_key.bastion.public_key_openssh
}

