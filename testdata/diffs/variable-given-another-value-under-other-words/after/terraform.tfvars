task_inbox = "mail"
