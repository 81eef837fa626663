locals { s = ["ftp", "mail", "chat"] }
resource "random_password" "s" {
  count  = length(local.s)
  length = 16
}
resource "local_sensitive_file" "s" {
  count    = length(local.s)
  filename = "out/${local.s[count.index]}"
  content  = random_password.s[count.index].result
}
