terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}

resource "postgresql_database" "old_shop" {
  name = "many_shop"
}

resource "postgresql_role" "old_app" {
  name = "many_app"
}

resource "postgresql_role" "old_readers" {
  name = "many_readers"
  lifecycle { ignore_changes = [roles] }
}

resource "postgresql_grant_role" "old_member" {
  role       = postgresql_role.old_readers.name
  grant_role = "pg_monitor"
}

resource "postgresql_schema" "old_sales" {
  database = postgresql_database.old_shop.name
  name     = "sales"
}

resource "postgresql_extension" "old_text" {
  database = postgresql_database.old_shop.name
  name     = "citext"
}

resource "postgresql_extension" "old_wrapper" {
  name = "postgres_fdw"
}

resource "postgresql_server" "old_remote" {
  server_name = "many_remote"
  fdw_name    = postgresql_extension.old_wrapper.name
}

resource "postgresql_user_mapping" "old_login" {
  server_name = postgresql_server.old_remote.server_name
  user_name   = postgresql_role.old_app.name
}

resource "postgresql_function" "old_one" {
  database = postgresql_database.old_shop.name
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

resource "postgresql_publication" "old_changes" {
  database   = postgresql_database.old_shop.name
  name       = "changes"
  all_tables = true
}

resource "postgresql_physical_replication_slot" "old_standby" {
  name = "many_standby"
}

resource "postgresql_grant" "old_usage" {
  database    = postgresql_database.old_shop.name
  role        = postgresql_role.old_app.name
  schema      = postgresql_schema.old_sales.name
  object_type = "schema"
  privileges  = ["USAGE"]
}

resource "postgresql_default_privileges" "old_tables" {
  database    = postgresql_database.old_shop.name
  role        = postgresql_role.old_readers.name
  owner       = "postgres"
  schema      = postgresql_schema.old_sales.name
  object_type = "table"
  privileges  = ["SELECT"]
}
