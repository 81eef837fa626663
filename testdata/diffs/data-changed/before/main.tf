data "aws_vpc" "this" {
  tags = { Name = "legacy" }
}

resource "aws_security_group" "legacy" {
  name = "endpoints"
  vpc_id = data.aws_vpc.this.id
}

