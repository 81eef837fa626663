variable "name" {}
module "creds" {
  source = "./creds"

}
resource "local_sensitive_file" "secret" {
  filename = "out/${var.name}.yaml"
  content  = "password: ${base64encode(module.creds.pw)}"
}

