module "gitea" {
  source = "./gitea"
}

