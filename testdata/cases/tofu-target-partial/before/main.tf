resource "local_file" "a" {
  filename = "out/api.conf"
  content  = "service = api"
}

resource "local_file" "b" {
  filename = "out/web.conf"
  content  = "service = web"
}

resource "local_file" "c" {
  filename = "out/jobs.conf"
  content  = "service = jobs"
}
