app_port = 3000
