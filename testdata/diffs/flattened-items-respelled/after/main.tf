variable "teams" {}
locals {
  grants = flatten([for team, repos in var.teams : [for repo in repos : { team = team, repo = repo }]])
}
resource "github_team_repository" "access" {
  for_each   = { for grant in local.grants : "${grant.team}/${grant.repo}" => grant }
  team_id    = each.value.team
  repository = each.value.repo
}
