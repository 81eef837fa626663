resource "random_id" "invoices0" {
  byte_length = 4
}
resource "terraform_data" "invoices0" {
  triggers_replace = "invoices0-${random_id.invoices0.hex}"
}
resource "random_id" "invoices1" {
  byte_length = 5
}
resource "terraform_data" "invoices1" {
  triggers_replace = format("invoices1-%s", random_id.invoices1.hex)
}
resource "random_id" "invoices2" {
  byte_length = 6
}
resource "terraform_data" "invoices2" {
  triggers_replace = lower("invoices2-${random_id.invoices2.hex}")
}
resource "random_id" "invoices3" {
  byte_length = 7
}
resource "terraform_data" "invoices3" {
  triggers_replace = join("-", ["invoices3", random_id.invoices3.hex])
}
resource "random_id" "invoices4" {
  byte_length = 8
}
resource "terraform_data" "invoices4" {
  triggers_replace = substr("invoices4-${random_id.invoices4.hex}", 0, 30)
}

