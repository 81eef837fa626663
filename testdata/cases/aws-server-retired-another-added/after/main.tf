resource "aws_instance" "sftp" {
  ami               = "ami-12c6146b"
  instance_type     = "t3.small"
  availability_zone = "us-east-1a"
  tags              = { Name = "sftp" }
}
resource "aws_ebs_volume" "sftp" {
  availability_zone = "us-east-1a"
  size              = 100
  type              = "gp3"
}
resource "aws_volume_attachment" "sftp" {
  device_name = "/dev/sdf"
  volume_id   = aws_ebs_volume.sftp.id
  instance_id = aws_instance.sftp.id
}
resource "aws_eip" "sftp" {
  domain = "vpc"
}
resource "aws_eip_association" "sftp" {
  allocation_id = aws_eip.sftp.id
  instance_id   = aws_instance.sftp.id
}
