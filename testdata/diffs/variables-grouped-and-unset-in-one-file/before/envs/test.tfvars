jobs_name = "jobs-test"
