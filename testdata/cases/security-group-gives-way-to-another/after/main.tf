resource "aws_ebs_volume" "kafka_logs" {
  availability_zone = aws_instance.app.availability_zone
  size = 100
  type = "gp3"
}
resource "aws_volume_attachment" "kafka_logs" {
  device_name = "/dev/sdg"
  instance_id = aws_instance.app.id
  volume_id = aws_ebs_volume.kafka_logs.id
}
resource "aws_security_group" "kafka" {
  vpc_id = aws_vpc.main.id
}
resource "aws_vpc_security_group_ingress_rule" "kafka" {
  security_group_id = aws_security_group.kafka.id
  ip_protocol = "tcp"
  from_port = 9092
  to_port = 9092
  cidr_ipv4 = "10.0.0.0/16"
}
resource "aws_vpc_security_group_egress_rule" "kafka" {
  security_group_id = aws_security_group.kafka.id
  ip_protocol = "-1"
  cidr_ipv4 = "0.0.0.0/0"
}
resource "aws_cloudwatch_log_group" "app" {
  name = "/app"
}
