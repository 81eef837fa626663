resource "random_password" "p1" {
  length = 32
}

resource "random_password" "p2" {
  length = 32
}

resource "aws_db_instance" "main" {
  identifier = "main"
  password = random_password.p1.result
}

resource "aws_elasticache_replication_group" "main" {
  replication_group_id = "main"
  auth_token = random_password.p2.result
}

