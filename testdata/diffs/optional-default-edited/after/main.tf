variable "queue" {
  type = object({ label = optional(string, "print") })
}

resource "aws_sqs_queue" "print" {
  name = "shop-${var.queue.label}"
}
