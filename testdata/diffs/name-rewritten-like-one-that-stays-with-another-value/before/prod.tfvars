product = "shop"
