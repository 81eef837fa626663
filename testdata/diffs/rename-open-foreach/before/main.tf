variable "teams" {
}

resource "github_team" "teams" {
  for_each = var.teams
  name = each.key
}

resource "github_team_settings" "teams" {
  for_each = var.teams
  team_id = github_team.teams[each.key].id
}

