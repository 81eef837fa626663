variable "seasons" {
  type = list(string)
}

resource "random_password" "login" {
  count   = length(var.seasons)
  length  = 24
  keepers = { season = var.seasons[count.index] }
}

resource "terraform_data" "login" {
  count = length(var.seasons)
  input = random_password.login[count.index].result
}
