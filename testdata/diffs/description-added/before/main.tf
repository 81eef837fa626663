resource "acme_grant" "policy" {
  subject = "backup"
  roles   = ["reader"]
}
