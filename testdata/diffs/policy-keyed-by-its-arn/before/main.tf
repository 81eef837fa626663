data "aws_partition" "this" {}
variable "extra" {}
resource "aws_iam_role_policy_attachment" "node" {
  for_each   = toset(concat(["arn:${data.aws_partition.this.partition}:iam::aws:policy/ReadOnlyAccess"], var.extra))
  role       = "node"
  policy_arn = each.value
}
