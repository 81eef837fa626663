resource "random_password" "globex" {
  length = 32
}

module "app" {
  source = "acme/app/aws"
  version = "1.0.0"
  client_name = "globex"
  client_secret = random_password.globex.result
}

