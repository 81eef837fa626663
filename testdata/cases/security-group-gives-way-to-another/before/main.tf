resource "aws_ebs_volume" "mysql_data" {
  availability_zone = aws_instance.app.availability_zone
  size = 100
  type = "gp3"
}
resource "aws_volume_attachment" "mysql_data" {
  device_name = "/dev/sdf"
  instance_id = aws_instance.app.id
  volume_id = aws_ebs_volume.mysql_data.id
}
resource "aws_security_group" "mysql" {
  vpc_id = aws_vpc.main.id
}
resource "aws_vpc_security_group_ingress_rule" "mysql" {
  security_group_id = aws_security_group.mysql.id
  ip_protocol = "tcp"
  from_port = 3306
  to_port = 3306
  cidr_ipv4 = "10.0.0.0/16"
}
resource "aws_vpc_security_group_egress_rule" "mysql" {
  security_group_id = aws_security_group.mysql.id
  ip_protocol = "-1"
  cidr_ipv4 = "0.0.0.0/0"
}
resource "aws_cloudwatch_log_group" "logs" {
  name = "/app"
}
