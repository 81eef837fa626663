resource "terraform_data" "release" {
  input = "1.1"
}

resource "random_id" "tainted" {
  byte_length = 4
}

resource "random_id" "triggered" {
  byte_length = 5

  lifecycle {
    replace_triggered_by = [terraform_data.release]
  }
}

resource "random_id" "requested" {
  byte_length = 6
}

resource "random_id" "forced" {
  byte_length = 8
}
