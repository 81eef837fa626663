resource "aws_instance" "payroll" {
  ami               = "ami-12c6146b"
  instance_type     = "m5.large"
  availability_zone = "us-east-1a"
  tags              = { Name = "payroll" }
}
resource "aws_ebs_volume" "payroll" {
  availability_zone = "us-east-1a"
  size              = 100
  type              = "gp3"
}
resource "aws_volume_attachment" "payroll" {
  device_name = "/dev/sdf"
  volume_id   = aws_ebs_volume.payroll.id
  instance_id = aws_instance.payroll.id
}
resource "aws_eip" "payroll" {
  domain = "vpc"
}
resource "aws_eip_association" "payroll" {
  allocation_id = aws_eip.payroll.id
  instance_id   = aws_instance.payroll.id
}
