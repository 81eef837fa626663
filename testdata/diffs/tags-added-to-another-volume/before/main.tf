provider "aws" {
  region = "us-east-1"
}
resource "aws_ebs_volume" "jenkins_home" {
  availability_zone = "us-east-1a"
  size              = 100
}
