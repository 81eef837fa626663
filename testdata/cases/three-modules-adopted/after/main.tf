provider "aws" { s3_use_path_style = true }

locals {
  tags = { Environment = "prod", ManagedBy = "terraform" }
}

module "network" {
  source = "./network"
  name   = "shop"
  zones  = ["us-east-1a", "us-east-1b", "us-east-1c"]
  tags   = local.tags
}

module "web" {
  source  = "./firewall"
  name    = "shop-web"
  purpose = "Web servers"
  vpc_id  = module.network.vpc_id
  ingress = [{ label = "HTTP", port = 80 }, { label = "HTTPS", port = 443 }]
  tags    = local.tags
}

module "store" {
  source   = "./bucket"
  for_each = toset(["assets", "logs", "backups"])
  name     = "shop-${each.key}"
  tags     = local.tags
}
