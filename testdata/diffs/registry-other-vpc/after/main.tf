module "dev" {
  source = "terraform-aws-modules/vpc/aws"
  name = "dev"
}

module "prod" {
  source = "terraform-aws-modules/vpc/aws"
  name = "prod"
}

module "prod_db" {
  source = "terraform-aws-modules/security-group/aws"
  version = "5.1.0"
  name = "db"
  vpc_id = module.prod.vpc_id
  ingress_rules = ["postgresql-tcp"]
}

