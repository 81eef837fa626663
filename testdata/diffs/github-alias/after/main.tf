provider "github" {
  alias = "globex"
  owner = "globex"
}

resource "github_repository" "globex" {
  provider = github.globex
  name = ".github"
}

