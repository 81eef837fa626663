data "aws_default_tags" "this" {}
data "aws_region" "this" {}
resource "aws_sqs_queue" "this" {
  name = "${data.aws_default_tags.this.tags.app}-${data.aws_region.this.name}-orders"
}
