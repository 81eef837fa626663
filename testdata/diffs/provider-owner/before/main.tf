provider "github" {
  owner = "acme"
  token = "ghp_SEKRETtoken123"
}

resource "github_team" "acme_admins" {
  name = "admins"
  privacy = "closed"
}

