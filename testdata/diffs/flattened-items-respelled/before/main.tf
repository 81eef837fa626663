variable "teams" {}
locals {
  grants = flatten([for team, repos in var.teams : [for repo in repos : { t = team, repo = repo }]])
}
resource "github_team_repository" "grant" {
  for_each   = { for grant in local.grants : "${grant.t}/${grant.repo}" => grant }
  team_id    = each.value.t
  repository = each.value.repo
}
