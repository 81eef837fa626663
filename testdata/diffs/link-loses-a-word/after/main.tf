variable "own" {}

variable "other" {}

resource "google_compute_network_peering" "uplink" {
  name         = "hub"
  network      = trimprefix(var.own, "test-")
  peer_network = var.other
}
