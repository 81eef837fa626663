resource "google_project_iam_member" "ci" {
  for_each = { ro = "roles/viewer", gcs = "roles/storage.admin" }
  project = "acme"
  role = each.value
  member = "serviceAccount:ci@acme.iam.gserviceaccount.com"
}

