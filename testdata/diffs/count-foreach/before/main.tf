locals {
  repos = ["api", "web", "docs"]
}

resource "github_repository" "r" {
  count = length(local.repos)
  name = local.repos[count.index]
}

resource "github_branch_protection" "r" {
  count = length(local.repos)
  repository_id = github_repository.r[count.index].node_id
  pattern = "main"
}

