robots = ["deploy", "backup"]
