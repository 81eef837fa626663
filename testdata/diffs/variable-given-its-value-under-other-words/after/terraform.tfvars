task_inbox = "work"
