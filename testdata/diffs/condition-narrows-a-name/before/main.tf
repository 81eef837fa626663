variable "tier" {}

variable "wanted" {}

locals {
  queue = var.tier == "gold" ? "fast" : "slow"
}

resource "aws_sqs_queue" "this" {
  for_each = toset(compact([var.wanted ? local.queue : ""]))
  name     = each.value
}
