resource "random_password" "search" {
  length = 24
}

resource "local_sensitive_file" "search" {
  filename = "out/search.password"
  content  = random_password.search.result
}
