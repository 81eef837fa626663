variable "app" {}

variable "custom_name" {
  default = null
}

resource "aws_sqs_queue" "worker" {
  name = coalesce(var.custom_name, "${var.app}-mail")
}
