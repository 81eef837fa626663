resource "acme_grant" "backup" {
  subject     = "backup"
  roles       = ["writer"]
  description = "Lets backups write"
}
