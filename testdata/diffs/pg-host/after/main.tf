provider "postgresql" {
  alias = "green"
  host = aws_db_instance.green.address
  password = "SEKRETpg"
}

resource "postgresql_database" "green" {
  provider = postgresql.green
  name = "app"
}

resource "aws_db_instance" "green" {
  identifier = "green"
}

