module "thumbnails" {
  source = "./worker"
}
