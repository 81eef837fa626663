variable "frontend_repos" {
  type = map(any)
}

module "frontend_repos" {
  source = "mineiros-io/repository/github"
  version = "0.18.0"
  for_each = var.frontend_repos
  name = each.key
  description = each.value.description
}

