module "jenkins" {
  source = "./jenkins"
}

