resource "aws_glue_registry" "orders" {
  registry_name = "order-events"
  description   = "Order events"
}

resource "aws_glue_registry" "pilot" {
  registry_name = "autumn-pilot"
  description   = "Trial"
}
