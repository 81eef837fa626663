module "robots" {
  source = "./logins"
  names  = ["deploy", "backup", "metrics"]
}
