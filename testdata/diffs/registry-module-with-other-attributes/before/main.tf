module "redis_old" {
source="cloudposse/elasticache-redis/aws"
version="1.0.0"
stage="prod"
attributes=["sessions"]
}
output "host" {
value=module.redis_old.host
}
