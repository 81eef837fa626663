brand = "store"
