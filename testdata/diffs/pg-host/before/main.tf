provider "postgresql" {
  alias = "blue"
  host = aws_db_instance.blue.address
  password = "SEKRETpg"
}

resource "postgresql_database" "blue" {
  provider = postgresql.blue
  name = "app"
}

resource "aws_db_instance" "blue" {
  identifier = "blue"
}

