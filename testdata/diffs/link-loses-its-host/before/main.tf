variable "own" {}

variable "other" {}

resource "google_compute_network_peering" "hub" {
  name         = "hub"
  network      = var.own
  peer_network = var.other
}
