variable "own" {}

variable "other" {}

resource "google_compute_network_peering" "uplink" {
  name         = "hub"
  network      = trimprefix(var.own, "https://www.googleapis.com/compute/v1/")
  peer_network = var.other
}
