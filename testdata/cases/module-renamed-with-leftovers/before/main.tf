module "images" {
  source = "./worker"
}
