variable "queue" {
  default = { label = "mail" }
}

resource "aws_sqs_queue" "mail" {
  name = "shop-${var.queue.label}"
}
