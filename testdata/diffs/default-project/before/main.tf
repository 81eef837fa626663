provider "google" {
  project = "acme-dev"
}

resource "google_service_account" "dev" {
  account_id = "deployer"
}

