resource "acme_grant" "backup" {
  subject     = "backup"
  roles       = ["reader"]
  description = "Lets backups read"
}
