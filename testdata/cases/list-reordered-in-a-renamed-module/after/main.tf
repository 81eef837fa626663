module "logins" {
  source = "./logins"
  names  = ["metrics", "deploy", "backup"]
}
