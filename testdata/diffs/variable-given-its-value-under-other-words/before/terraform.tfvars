jobs_queue = "work"
