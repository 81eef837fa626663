variable "name" {}
data "aws_region" "r" {}
resource "aws_ecr_repository" "this" {
  name                 = "${var.name}-${data.aws_region.r.region}"
  image_tag_mutability = "IMMUTABLE"
}

