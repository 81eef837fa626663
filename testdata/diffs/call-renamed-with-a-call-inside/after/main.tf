module "network_italy" {
  source = "./network"
  region = "italynorth"
  owner  = "platform"
}
