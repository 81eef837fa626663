variable "schema" {}

resource "terraform_data" "migrate" {
  triggers_replace = { schema = var.schema }
}
