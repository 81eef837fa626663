resource "random_id" "release" { byte_length = 8 }
