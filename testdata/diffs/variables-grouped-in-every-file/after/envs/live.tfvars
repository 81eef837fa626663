jobs = { name = "jobs-live" }
