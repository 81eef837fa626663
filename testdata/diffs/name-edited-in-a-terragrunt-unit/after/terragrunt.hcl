inputs = {
  bucket = "acme-exports"
}
