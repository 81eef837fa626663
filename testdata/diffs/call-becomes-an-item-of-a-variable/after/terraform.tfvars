tenants = ["acme", "globex"]
