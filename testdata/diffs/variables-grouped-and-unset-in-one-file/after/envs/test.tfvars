jobs = { name = "jobs-test" }
