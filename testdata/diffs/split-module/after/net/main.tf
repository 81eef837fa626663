resource "terraform_data" "net" {
  input = "net"
}

