provider "aws" {
  alias = "secondary"
  region = "ap-northeast-1"
}

module "tokyo" {
  source = "./n"
  providers = { aws = aws.secondary }
}

