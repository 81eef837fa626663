module "network" {
  source = "terraform-aws-modules/vpc/aws"
  version = "5.2.0"
  name = "core"
  cidr = "10.0.0.0/16"
}

resource "aws_security_group" "app" {
  name = "app"
  vpc_id = module.network.vpc_id
}

