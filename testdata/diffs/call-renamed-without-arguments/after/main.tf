module "sandbox" {
  source = "acme/baseline/aws"
}
