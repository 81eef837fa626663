module "all-accounts" {
  source = "acme/baseline/aws"
}
