variable "data_repos" {
  type = map(any)
}

module "data_repos" {
  source = "mineiros-io/repository/github"
  version = "0.18.0"
  for_each = var.data_repos
  name = each.key
  description = each.value.description
}

