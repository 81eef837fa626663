resource "random_password" "mallory" {
  length = 24
}
resource "kubernetes_secret_v1" "basic_auth" {
  metadata { name = "basic-auth" }
  data = { mallory = random_password.mallory.bcrypt_hash, admin = "S3CR3T-CANARY" }
}
