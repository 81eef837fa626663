resource "aws_instance" "web" {
  ami = "a"
  user_data = "TOKEN=web-SEKRETaaa"
}

