module "newco" { source = "./modules/key" }
resource "local_file" "authorized" {
  filename = "out/authorized_keys"
  content  = "${trimspace(module.newco.public)} newco\n"
}
output "newco_private_key" {
  value     = module.newco.private
  sensitive = true
}
