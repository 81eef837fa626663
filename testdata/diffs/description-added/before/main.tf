resource "acme_grant" "grant" {
  subject = "backup"
  roles   = ["reader"]
}
