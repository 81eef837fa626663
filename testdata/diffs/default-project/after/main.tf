provider "google" {
  project = "acme-prod"
}

resource "google_service_account" "prod" {
  account_id = "deployer"
}

