provider "aws" {
  alias = "ie"
  region = "eu-west-1"
}

provider "aws" {
  alias = "de"
  region = "eu-central-1"
}

module "gd_ie" {
  source = "./gd"
  providers = { aws = aws.ie }
}

