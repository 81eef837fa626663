terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}

resource "postgresql_database" "shop" {
  name = "many_shop"
}

resource "postgresql_role" "app" {
  name             = "many_app"
  connection_limit = 5
}

resource "postgresql_role" "readers" {
  name = "many_readers"
  lifecycle { ignore_changes = [roles] }
}

resource "postgresql_grant_role" "member" {
  role       = postgresql_role.readers.name
  grant_role = "pg_monitor"
}

resource "postgresql_schema" "sales" {
  database = postgresql_database.shop.name
  name     = "sales"
}

resource "postgresql_extension" "text" {
  database = postgresql_database.shop.name
  name     = "citext"
}

resource "postgresql_extension" "wrapper" {
  name = "postgres_fdw"
}

resource "postgresql_server" "remote" {
  server_name = "many_remote"
  fdw_name    = postgresql_extension.wrapper.name
}

resource "postgresql_user_mapping" "login" {
  server_name = postgresql_server.remote.server_name
  user_name   = postgresql_role.app.name
}

resource "postgresql_function" "one" {
  database = postgresql_database.shop.name
  name     = "one"
  schema   = "public"
  returns  = "integer"
  language = "sql"
  body     = "select 1"
  arg {
    name = "n"
    type = "integer"
  }
}

resource "postgresql_publication" "changes" {
  database   = postgresql_database.shop.name
  name       = "changes"
  all_tables = true
}

resource "postgresql_physical_replication_slot" "standby" {
  name = "many_standby"
}

resource "postgresql_grant" "usage" {
  database    = postgresql_database.shop.name
  role        = postgresql_role.app.name
  schema      = postgresql_schema.sales.name
  object_type = "schema"
  privileges  = ["USAGE", "CREATE"]
}

resource "postgresql_default_privileges" "tables" {
  database    = postgresql_database.shop.name
  role        = postgresql_role.readers.name
  owner       = "postgres"
  schema      = postgresql_schema.sales.name
  object_type = "table"
  privileges  = ["SELECT"]
}
