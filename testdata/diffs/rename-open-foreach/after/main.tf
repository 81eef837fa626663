variable "teams" {
}

resource "github_team" "this" {
  for_each = var.teams
  name = each.key
}

resource "github_team_settings" "this" {
  for_each = var.teams
  team_id = github_team.this[each.key].id
}

