variable "name" {}

resource "aws_db_instance" "postgres" {
  identifier = var.name
  engine     = "postgres"
}
