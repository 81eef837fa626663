module "network" {
  source = "./network"
  region = "italynorth"
}
