data "aws_vpc" "this" {
  tags = { Name = "shared" }
}

resource "aws_security_group" "shared" {
  name = "endpoints"
  vpc_id = data.aws_vpc.this.id
}

