variable "schema" {}

resource "null_resource" "migrate" {
  triggers = { schema = var.schema }
}
