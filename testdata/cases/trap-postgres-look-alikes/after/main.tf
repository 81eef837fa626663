terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}

variable "second_postgresql_port" {}

provider "postgresql" {}

provider "postgresql" {
  alias    = "north"
  database = "north"
}

provider "postgresql" {
  alias    = "south"
  database = "south"
}

provider "postgresql" {
  alias = "second"
  port  = var.second_postgresql_port
}

resource "postgresql_database" "north" {
  name = "north"
}

resource "postgresql_database" "south" {
  name = "south"
}

resource "postgresql_extension" "north" {
  provider = postgresql.north
  name     = "postgres_fdw"
  database = postgresql_database.north.name
}

resource "postgresql_extension" "south" {
  provider = postgresql.south
  name     = "postgres_fdw"
  database = postgresql_database.south.name
}

resource "postgresql_role" "auditor" {
  name = "auditor"
}

resource "postgresql_role" "monitor" {
  provider = postgresql.second
  name     = "monitor"
}

resource "postgresql_function" "total" {
  database = postgresql_database.north.name
  name     = "total"
  schema   = "public"
  returns  = "integer"
  language = "sql"
  body     = "select 1"
  arg {
    name = "n"
    type = "text"
  }
}

resource "postgresql_server" "archive" {
  server_name = "archive"
  fdw_name    = postgresql_extension.south.name
  provider    = postgresql.south
}
