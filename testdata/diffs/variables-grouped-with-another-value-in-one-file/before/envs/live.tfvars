jobs_name = "jobs-live"
