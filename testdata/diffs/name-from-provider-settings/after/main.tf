provider "aws" {
  region = "eu-west-1"
  default_tags {
    tags = { app = "shop" }
  }
}
module "orders" {
  source = "./queue"
}
