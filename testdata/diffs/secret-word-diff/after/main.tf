resource "aws_instance" "api" {
  ami = "a"
  user_data = "TOKEN=api-SEKRETbbb"
}

