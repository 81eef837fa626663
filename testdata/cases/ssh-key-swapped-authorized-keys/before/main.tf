module "oldco" { source = "./modules/key" }
resource "local_file" "authorized" {
  filename = "out/authorized_keys"
  content  = "${trimspace(module.oldco.public)} oldco\n"
}
output "oldco_private_key" {
  value     = module.oldco.private
  sensitive = true
}
