resource "random_id" "thumbs0" {
  byte_length = 4
}
resource "terraform_data" "thumbs0" {
  triggers_replace = "thumbs0-${random_id.thumbs0.hex}"
}
resource "random_id" "thumbs1" {
  byte_length = 5
}
resource "terraform_data" "thumbs1" {
  triggers_replace = format("thumbs1-%s", random_id.thumbs1.hex)
}
resource "random_id" "thumbs2" {
  byte_length = 6
}
resource "terraform_data" "thumbs2" {
  triggers_replace = lower("thumbs2-${random_id.thumbs2.hex}")
}
resource "random_id" "thumbs3" {
  byte_length = 7
}
resource "terraform_data" "thumbs3" {
  triggers_replace = join("-", ["thumbs3", random_id.thumbs3.hex])
}
resource "random_id" "thumbs4" {
  byte_length = 8
}
resource "terraform_data" "thumbs4" {
  triggers_replace = substr("thumbs4-${random_id.thumbs4.hex}", 0, 30)
}

