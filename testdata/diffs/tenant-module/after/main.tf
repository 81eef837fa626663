module "globex" {
  source = "./t"
  name = "globex"
}

