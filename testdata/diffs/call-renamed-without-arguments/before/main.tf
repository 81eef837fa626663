module "accounts" {
  source = "acme/baseline/aws"
}
