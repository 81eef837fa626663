inputs = {
  app = "shop"
}
