variable "logs_bucket" {
}

resource "google_storage_bucket" "logs" {
  name = var.logs_bucket
  location = "EU"
}

