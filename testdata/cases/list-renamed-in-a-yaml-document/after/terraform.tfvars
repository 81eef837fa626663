robots = ["deploy", "backup", "metrics"]
