["backup", "deploy"]
