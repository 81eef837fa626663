variable "queue" {
  default = { label = "print" }
}

resource "aws_sqs_queue" "print" {
  name = "shop-${var.queue.label}"
}
