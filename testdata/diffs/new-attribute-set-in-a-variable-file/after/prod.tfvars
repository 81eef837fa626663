app = { name = "pay", purpose = "refunds" }
