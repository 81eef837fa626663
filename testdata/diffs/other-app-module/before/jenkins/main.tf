resource "random_password" "admin" {
  length = 24
}

resource "helm_release" "this" {
  name = "jenkins"
  chart = "jenkins"
  set_sensitive {
  name = "adminPassword"
  value = random_password.admin.result
  }
}

