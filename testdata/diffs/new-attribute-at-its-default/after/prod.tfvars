app = { name = "pay" }
