resource "aws_sqs_queue" "this" {
  for_each = yamldecode(file("queues.yaml"))
  name     = each.key
}
