# The pipeline passes the name.
