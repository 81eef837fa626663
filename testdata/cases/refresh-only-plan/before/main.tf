resource "local_file" "a" {
  filename = "out/api.conf"
  content  = "service = api"
}

resource "local_file" "web" {
  filename = "out/web.conf"
  content  = "service = web"
}
