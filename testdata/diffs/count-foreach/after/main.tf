locals {
  repos = ["api", "web", "docs"]
}

resource "github_repository" "r" {
  for_each = toset(local.repos)
  name = each.key
}

resource "github_branch_protection" "r" {
  for_each = github_repository.r
  repository_id = each.value.node_id
  pattern = "main"
}

