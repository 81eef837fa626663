resource "nomad_job" "api" {
  jobspec = templatefile("api.hcl", { count = 2 })
}
