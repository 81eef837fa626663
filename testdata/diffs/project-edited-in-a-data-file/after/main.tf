provider "google" {
  project = jsondecode(file("app.json")).project
}

resource "google_pubsub_topic" "stream" {
  name = "events"
}
