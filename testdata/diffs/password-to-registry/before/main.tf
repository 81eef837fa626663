resource "random_password" "acme" {
  length = 32
}

module "app" {
  source = "acme/app/aws"
  version = "1.0.0"
  client_name = "acme"
  client_secret = random_password.acme.result
}

