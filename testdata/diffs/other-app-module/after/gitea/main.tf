resource "random_password" "admin" {
  length = 24
}

resource "helm_release" "this" {
  name = "gitea"
  chart = "gitea"
  set_sensitive {
  name = "adminPassword"
  value = random_password.admin.result
  }
}

