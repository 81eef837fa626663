resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "fixed_name" {
  name        = "web"
  description = "New wording"
  vpc_id      = aws_vpc.main.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_security_group" "generated_name" {
  name_prefix = "api-"
  description = "New wording"
  vpc_id      = aws_vpc.main.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_security_group" "destroyed_first" {
  name        = "jobs"
  description = "New wording"
  vpc_id      = aws_vpc.main.id
}
