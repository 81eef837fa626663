module "sms" {
  source = "./sms"
}
