provider "github" {
  alias = "acme"
  owner = "acme"
}

resource "github_repository" "acme" {
  provider = github.acme
  name = ".github"
}

