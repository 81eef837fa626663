resource "aws_route_table" "private" {
vpc_id=var.v
}
resource "aws_route" "private" {
route_table_id=aws_route_table.private.id
destination_cidr_block="0.0.0.0/0"
nat_gateway_id=var.nat
}
variable "nat" {}
variable "v" {}
