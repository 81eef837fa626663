variable "backups_bucket" {
}

resource "google_storage_bucket" "backups" {
  name = var.backups_bucket
  location = "EU"
}

