module "site" {
  source = "./app"
  name   = "blog"
  owner  = "sales"
}

resource "aws_sns_topic" "alerts" {
  name = "shop-alerts"
}
