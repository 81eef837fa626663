module "net" {
  source = "./net"
}

module "svc" {
  source = "./svc"
}

