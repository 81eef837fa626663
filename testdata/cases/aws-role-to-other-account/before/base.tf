provider "aws" {
  alias = "sandbox"
  assume_role { role_arn = "arn:aws:iam::111111111111:role/admin" }
}
provider "aws" {
  alias = "tooling"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/admin" }
}
