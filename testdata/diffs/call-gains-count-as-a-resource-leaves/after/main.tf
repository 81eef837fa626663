variable "enabled" {}

module "app" {
  source = "./app"
  count  = var.enabled ? 1 : 0
}

resource "aws_sqs_queue" "mail" {
  name = "mail"
}
