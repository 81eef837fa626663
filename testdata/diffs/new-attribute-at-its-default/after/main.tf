variable "app" {
  type = object({ name = string, purpose = optional(string, "jobs") })
}

resource "aws_sqs_queue" "this" {
  name = "${var.app.name}-${var.app.purpose}"
}
