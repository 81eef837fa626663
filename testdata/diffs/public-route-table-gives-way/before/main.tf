resource "aws_route_table" "public" {
vpc_id=var.v
}
resource "aws_route" "public" {
route_table_id=aws_route_table.public.id
destination_cidr_block="0.0.0.0/0"
gateway_id=var.igw
}
variable "igw" {}
variable "v" {}
