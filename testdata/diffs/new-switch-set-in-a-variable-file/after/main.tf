variable "quiet" {
  default = false
}

resource "aws_sns_topic" "loud" {
  count = var.quiet ? 0 : 1
  name  = "alerts"
}
