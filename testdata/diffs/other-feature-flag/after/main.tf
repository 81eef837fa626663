variable "enable_sftp" {
  type = bool
}

resource "aws_eip" "sftp" {
  count = var.enable_sftp ? 1 : 0
  domain = "vpc"
}

