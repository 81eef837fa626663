module "site" {
  source = "./app"
  name   = "shop"
  owner  = "sales"
}

resource "aws_sns_topic" "alerts" {
  name = "shop-alerts"
}
