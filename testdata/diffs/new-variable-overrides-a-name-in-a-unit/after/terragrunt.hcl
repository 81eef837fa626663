inputs = {
  app = "shop"

  custom_name = "mail"
}
