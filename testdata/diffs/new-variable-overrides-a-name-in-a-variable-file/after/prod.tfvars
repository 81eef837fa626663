custom_name = "mail"
