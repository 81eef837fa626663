variable "name" {}

variable "legacy" {}

resource "aws_db_instance" "mysql" {
  count      = var.legacy ? 1 : 0
  identifier = var.name
  engine     = "mysql"
}

resource "aws_db_instance" "postgres" {
  count      = var.legacy ? 0 : 1
  identifier = var.name
  engine     = "postgres"
}
