provider "aws" {
  region = "eu-west-1"
  default_tags {
    tags = { app = "shop" }
  }
}
resource "aws_sqs_queue" "orders" {
  name = "shop-eu-west-1-orders"
}
