locals {
  names = ["web", "legacy", "api", "jobs"]
}

resource "aws_instance" "node" {
  count = length(local.names)

  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = local.names[count.index] }
}

resource "aws_eip" "node" {
  count = length(local.names)

  instance = aws_instance.node[count.index].id
}
