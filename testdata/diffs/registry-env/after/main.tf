module "qa" {
  source = "terraform-aws-modules/rds/aws"
  version = "6.0.0"
  identifier = "app-qa"
  engine = "postgres"
  instance_class = "db.t3.small"
  allocated_storage = 20
  username = "app"
  password = "SEKRETqapw"
}

