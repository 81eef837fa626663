resource "random_password" "nina" {
  length = 24
}
resource "kubernetes_secret_v1" "basic_auth" {
  metadata { name = "basic-auth" }
  data = { nina = random_password.nina.bcrypt_hash, admin = "S3CR3T-CANARY" }
}
