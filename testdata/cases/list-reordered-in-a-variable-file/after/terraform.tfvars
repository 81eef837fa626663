robots = ["metrics", "deploy", "backup"]
