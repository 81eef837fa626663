module "api" {
  source = "./api"
}
