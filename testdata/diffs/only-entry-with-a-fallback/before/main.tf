variable "site" {}

locals {
  legacy = { north = { queue = "jobs" } }
}

resource "aws_sqs_queue" "legacy" {
  name = try(local.legacy[var.site].queue, null)
}
