inputs = {
  bucket = "acme-reports"
}
