bucket: acme-exports
