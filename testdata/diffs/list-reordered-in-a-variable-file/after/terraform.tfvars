robots = ["backup", "deploy"]
