terraform {
  backend "local" {}
}
variable "tenants" {

}
module "tenant" {
  source = "./mod"
  count  = length(var.tenants)
  tenant = var.tenants[count.index]
}
