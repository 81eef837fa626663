jobs = { name = "work-live" }
