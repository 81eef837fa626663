resource "google_project_iam_member" "editor" {
  for_each = var.people
  project = "p"
  role = "roles/editor"
  member = each.key
}

variable "people" {
}

resource "github_team_repository" "editor" {
  team_id = "editor"
  repository = "api"
  permission = "push"
}

