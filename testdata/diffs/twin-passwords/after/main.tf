resource "random_password" "db" {
  length = 32
}

resource "random_password" "cache" {
  length = 32
}

resource "aws_db_instance" "main" {
  identifier = "main"
  password = random_password.db.result
}

resource "aws_elasticache_replication_group" "main" {
  replication_group_id = "main"
  auth_token = random_password.cache.result
}

