bucket: acme-reports
