variable "tier" {}

variable "wanted" {}

locals {
  queue = var.tier == "gold" ? "fast" : "slow"
}

locals {
  names = { basic = var.wanted && var.tier == "bronze" ? local.queue : "" }
}

resource "aws_sqs_queue" "this" {
  for_each = { for key, name in local.names : key => name if name != "" }
  name     = each.value
}
