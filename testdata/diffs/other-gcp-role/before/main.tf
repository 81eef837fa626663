resource "google_project_iam_member" "viewer" {
  for_each = var.people
  project = "p"
  role = "roles/viewer"
  member = each.key
}

variable "people" {
}

resource "github_team_repository" "viewer" {
  team_id = "viewer"
  repository = "api"
  permission = "push"
}

