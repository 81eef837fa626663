["deploy", "backup"]
