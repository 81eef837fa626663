provider "aws" {
  alias = "secondary"
  region = "eu-west-1"
}

module "ireland" {
  source = "./n"
  providers = { aws = aws.secondary }
}

