variable "queue" {
  type = object({ label = optional(string, "mail") })
}

resource "aws_sqs_queue" "mail" {
  name = "shop-${var.queue.label}"
}
