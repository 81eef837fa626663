variable "enable_vpn" {
  type = bool
}

resource "aws_eip" "vpn" {
  count = var.enable_vpn ? 1 : 0
  domain = "vpc"
}

