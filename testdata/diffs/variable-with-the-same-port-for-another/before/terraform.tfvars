grafana_port = 3000
