module "staging" {
  source = "terraform-aws-modules/rds/aws"
  version = "6.0.0"
  identifier = "app-staging"
  engine = "postgres"
  instance_class = "db.t3.small"
  allocated_storage = 20
  username = "app"
  password = "SEKRETstagingpw"
}

