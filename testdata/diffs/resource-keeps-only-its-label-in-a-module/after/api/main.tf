resource "nomad_job" "api" {
  jobspec = templatefile("api.hcl", { replicas = 2 })
}
