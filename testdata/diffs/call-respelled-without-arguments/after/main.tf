module "all_accounts" {
  source = "acme/baseline/aws"
}
