module "cache" {
source="cloudposse/elasticache-redis/aws"
version="1.0.0"
stage="prod"
attributes=["queue"]
}
output "host" {
value=module.cache.host
}
