variable "extra_sites" {}

locals {
  sites = distinct(concat(["porto-1"], var.extra_sites))
  codes = { for site in local.sites : site => substr(regex("^[a-z]+", site), 0, 3) }
}

resource "aws_sqs_queue" "home" {
  name = "jobs-${try(local.codes["lisbon-1"], "any")}"
}
