resource "local_file" "api" {
  filename = "out/api.conf"
  content  = "service = api"
}

resource "local_file" "web" {
  filename = "out/web.conf"
  content  = "service = web"
}
