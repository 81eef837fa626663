provider "github" {
  owner = "globex"
  token = "ghp_SEKRETtoken123"
}

resource "github_team" "globex_admins" {
  name = "admins"
  privacy = "closed"
}

