variable "api_token" {
  default   = "S3CR3T-CANARY-api"
  sensitive = true
}

resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "app" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "us-east-1a"
}
module "web_green" {
  source        = "./web"
  subnet_id     = aws_subnet.app.id
  vpc_id        = aws_vpc.main.id
  release       = "2.0"
  token         = var.api_token
}
