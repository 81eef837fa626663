resource "aws_glue_registry" "events" {
  registry_name = "order-events"
  description   = "Events"
}

resource "aws_glue_registry" "trial" {
  registry_name = "spring-trial"
  description   = "Trial"
}
